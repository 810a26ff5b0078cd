#include <krene/physics/elastic/shape_functions.hpp>

#include <krene/core/geometry/volume_mesh.hpp>

#include <cmath>

namespace krene::elastic {

/// The coordinates add up to 1, so a corner has L_i (sum L) or L_i (2 L_i - sum L), and an edge 4 L_i L_j.
ShapeFunctions::ShapeFunctions(int dimensions, int order)
    : corners_(dimensions + 1), forms_(simplex_nodes(dimensions, order)), nodes_(forms_.size()) {
    const double far = (1 - (order - 1) / std::sqrt(corners_ + 1.0)) / corners_;
    for (int i = 0; i < corners_; ++i) {
        std::fill_n(forms_[i][i].begin(), corners_, order == 1 ? 1 : -1);
        forms_[i][i][i] = nodes_[i][i] = 1;
        if (i == 0 || order == 2) {
            std::fill_n(samples_.emplace_back().begin(), corners_, far);
            samples_[i][i] = 1 - dimensions * far;
        }
    }
    for (std::size_t node = corners_; node < forms_.size(); ++node) {
        const auto [i, j] = simplex_edges.at(node - corners_);
        forms_[node][i][j] = 4;
        nodes_[node][i] = nodes_[node][j] = 0.5;
    }
}

std::vector<double> ShapeFunctions::values(const Barycentric& at) const {
    std::vector<double> result(forms_.size());
    for (std::size_t node = 0; node < forms_.size(); ++node) {
        for (int ij = 0; ij < 16; ++ij) {
            result[node] += forms_[node][ij / 4][ij % 4] * at[ij / 4] * at[ij % 4];
        }
    }
    return result;
}

std::vector<double> ShapeFunctions::gradients() const {
    std::vector<double> result;
    for (const Barycentric& at : samples_) {
        for (const auto& form : forms_) {
            Barycentric slopes{};
            for (int ij = 0; ij < 16; ++ij) {
                slopes[ij / 4] += (form[ij / 4][ij % 4] + form[ij % 4][ij / 4]) * at[ij % 4];
            }
            for (int corner = 1; corner < corners_; ++corner) {
                result.push_back(slopes[corner] - slopes[0]);
            }
        }
    }
    return result;
}

/// The mean of a product of powers p_i of the coordinates is d! prod p_i! / (d + sum p_i)!.
std::vector<double> ShapeFunctions::mean_products() const {
    std::vector<double> result(forms_.size() * forms_.size());
    for (int factors = 0; factors < 256; ++factors) {
        const std::array corners{factors % 4, factors / 4 % 4, factors / 16 % 4, factors / 64};
        std::array<int, 4> powers{};
        double mean = 1;
        for (int k = 0; k < 4; ++k) {
            mean *= ++powers[corners[k]] / static_cast<double>(corners_ + k);
        }
        for (std::size_t pair = 0; pair < result.size(); ++pair) {
            result[pair] += mean * forms_[pair / forms_.size()][corners[0]][corners[1]] *
                            forms_[pair % forms_.size()][corners[2]][corners[3]];
        }
    }
    return result;
}

std::vector<double> ShapeFunctions::means() const {
    const std::vector<double> products = mean_products();
    std::vector<double> result(forms_.size());
    for (std::size_t pair = 0; pair < products.size(); ++pair) {
        result[pair / forms_.size()] += products[pair];
    }
    return result;
}

std::vector<double> ShapeFunctions::extrapolation() const {
    const double near = samples_[0][0];
    const double far = samples_[0][1];
    std::vector<double> result;
    for (const Barycentric& node : nodes_) {
        for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
            result.push_back(samples_.size() == 1 ? 1 : (node[sample] - far) / (near - far));
        }
    }
    return result;
}

} // namespace krene::elastic
