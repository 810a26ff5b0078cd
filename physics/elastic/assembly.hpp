#pragma once

#include <krene/core/linear/conjugate_gradients.hpp>
#include <krene/physics/elastic/terms.hpp>

namespace krene::elastic {

/// The energy of some terms and its first three derivatives, on the device. Its arguments are on the host. A state is
/// the displacement of every node, and then the problem's values.
class Assembly {
public:
    /// `masses` has one for each entry of the pattern, and `fixed` a flag for each unknown. Both may be empty.
    Assembly(int dimensions, const std::vector<Triple>& rest, const std::vector<Terms>& terms, int values,
             const linear::Pattern& pattern, const std::vector<double>& masses, const std::vector<char>& fixed);
    Assembly(const Assembly&) = delete;
    Assembly& operator=(const Assembly&) = delete;
    ~Assembly();

    /// Writes the gradient by the state, differentiated along up to two `directions`. Without any it also returns the
    /// energy, which is not finite if an element is turned inside out.
    double gradient(std::span<const double> state, std::initializer_list<std::span<const double>> directions,
                    std::span<double> result);

    /// By the displacements, plus `shift` times the mass. A fixed unknown has the row of the identity. It is valid
    /// until the next call.
    linear::MatrixValues hessian(std::span<const double> state, double shift);

    /// Cauchy's stress as nine numbers, at each sample of a material or a muscle.
    std::vector<double> stresses(std::span<const double> state, std::size_t terms);

    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace krene::elastic
