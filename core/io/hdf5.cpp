#include <krene/core/io/hdf5.hpp>

#include <krene/core/error.hpp>

#include <hdf5.h>

#include <algorithm>
#include <array>

namespace krene::io {
namespace {

template <class Status>
Status checked(Status status) {
    if (status < 0) {
        throw InputError("this is not HDF5, or it is cut short or damaged");
    }
    return status;
}

/// Owns an identifier of any kind.
class Handle {
public:
    explicit Handle(hid_t id) : id_(checked(id)) {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { H5Idec_ref(id_); }

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

Handle file_in_memory(std::string_view bytes) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_fapl_core(access, 1 << 20, false));
    const char* name = "krene: in memory";
    if (bytes.empty()) {
        return Handle(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    }
    checked(H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size()));
    return Handle(H5Fopen(name, H5F_ACC_RDONLY, access));
}

template <class Values>
Handle type_of(const Values& values) {
    if constexpr (std::is_same_v<Values, std::string>) {
        const hid_t type = H5Tcopy(H5T_C_S1);
        H5Tset_size(type, std::max<std::size_t>(values.size(), 1));
        H5Tset_strpad(type, H5T_STR_NULLPAD);
        H5Tset_cset(type, H5T_CSET_UTF8);
        return Handle(type);
    } else {
        return Handle(H5Tcopy(std::is_same_v<Values, std::vector<double>> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64));
    }
}

template <class Values>
void write(hid_t file, const std::string& name, const std::vector<hsize_t>& shape, const Values& values) {
    const auto rank = static_cast<int>(shape.size());
    const Handle space(H5Screate_simple(rank, shape.data(), nullptr));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_obj_track_times(creation, false));
    if (rank > 0 && !values.empty()) {
        std::vector<hsize_t> chunk = shape;
        chunk[0] = rank > 2 ? 1 : chunk[0];
        checked(H5Pset_chunk(creation, rank, chunk.data()));
        checked(H5Pset_fletcher32(creation));
    }
    const Handle type = type_of(values);
    const Handle dataset(H5Dcreate2(file, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
}

Dataset read(hid_t dataset, std::size_t file_bytes) {
    const Handle space(H5Dget_space(dataset));
    const Handle type(H5Dget_type(dataset));
    std::vector<hsize_t> shape(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    const H5T_class_t kind = H5Tget_class(type);
    const std::size_t size = kind == H5T_STRING ? H5Tget_size(type) : checked(H5Sget_simple_extent_npoints(space));
    checked(size > file_bytes || (kind == H5T_STRING && !shape.empty()) ? -1 : 0);

    Dataset result{{shape.begin(), shape.end()}, {}};
    const auto read_as = [&](auto values) {
        values.resize(size);
        checked(H5Dread(dataset, type_of(values), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
        result.values = std::move(values);
    };
    kind == H5T_STRING    ? read_as(std::string())
    : kind == H5T_INTEGER ? read_as(std::vector<std::int64_t>())
                          : read_as(std::vector<double>());
    return result;
}

} // namespace

std::string to_hdf5(const Datasets& datasets) {
    const Handle file = file_in_memory({});
    for (const auto& entry : datasets) {
        const std::vector<hsize_t> shape(entry.second.shape.begin(), entry.second.shape.end());
        std::visit([&](const auto& values) { write(file, entry.first, shape, values); }, entry.second.values);
    }
    checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
    std::string bytes(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
    checked(H5Fget_file_image(file, bytes.data(), bytes.size()));
    return bytes;
}

Datasets from_hdf5(std::string_view bytes) {
    const Handle file = file_in_memory(bytes);
    H5G_info_t root;
    checked(H5Gget_info(file, &root));
    Datasets datasets;
    for (hsize_t k = 0; k < root.nlinks; ++k) {
        std::array<char, 256> name{};
        checked(H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, k, name.data(), name.size(), H5P_DEFAULT));
        datasets[name.data()] = read(Handle(H5Dopen2(file, name.data(), H5P_DEFAULT)), bytes.size());
    }
    return datasets;
}

} // namespace krene::io
