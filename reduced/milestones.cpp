#include <krene/reduced/milestones.hpp>

#include <sstream>

namespace krene::reduced {

const Matrix& Milestones::remember(const std::string& name, const std::function<Matrix()>& work) {
    return has(name) ? matrices_[name] : matrices_.emplace(name, work()).first->second;
}

void Milestones::keep(Archive& archive) {
    std::string names;
    for (const auto& [name, matrix] : matrices_) {
        names += name + "\n";
    }
    archive("milestones", names);
    if (archive.is_loading()) {
        matrices_.clear();
    }
    std::istringstream lines(names);
    for (std::string name; std::getline(lines, name);) {
        Matrix& matrix = matrices_[name];
        std::array<Index, 2> shape{matrix.rows(), matrix.cols()};
        archive.fixed(name + ".shape", shape.data(), 2);
        matrix.resize(shape[0], shape[1]);
        archive.fixed(name, matrix.data(), matrix.size());
    }
}

} // namespace krene::reduced
