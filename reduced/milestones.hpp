#pragma once

#include <krene/core/archive.hpp>
#include <krene/reduced/range.hpp>

namespace krene::reduced {

/// The costly results of a reduction so far, by name. One that finds them there takes up where another stopped.
class Milestones {
public:
    [[nodiscard]] bool has(const std::string& name) const { return matrices_.contains(name); }
    Matrix& operator[](const std::string& name) { return matrices_[name]; }

    /// Does `work` unless its result is known.
    const Matrix& remember(const std::string& name, const std::function<Matrix()>& work);

    void keep(Archive& archive);

private:
    std::map<std::string, Matrix> matrices_;
};

} // namespace krene::reduced
