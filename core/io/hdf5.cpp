#include <krene/core/io/hdf5.hpp>

#include <krene/core/io/file.hpp>

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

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

/// The library would print each error, and at exit would crash over a file that it had failed to close.
Handle new_access() {
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return Handle(H5Pcreate(H5P_FILE_ACCESS));
}

Handle file_in_memory(std::string_view bytes) {
    const Handle access = new_access();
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
        using Value = typename Values::value_type;
        return Handle(H5Tcopy(std::is_integral_v<Value> ? H5T_NATIVE_INT64
                              : sizeof(Value) == 4      ? H5T_NATIVE_FLOAT
                                                        : H5T_NATIVE_DOUBLE));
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
        const hsize_t chunks = rank > 2 ? shape[0] : 1 + (values.size() >> 24); // One may not pass 4 GiB.
        chunk[0] = (shape[0] + chunks - 1) / chunks;
        checked(H5Pset_chunk(creation, rank, chunk.data()));
        checked(H5Pset_fletcher32(creation));
    }
    const Handle type = type_of(values);
    // On a full disk it stays open. Closing would fail too, and leave HDF5 1.14 with an identifier that dangles.
    const hid_t dataset = checked(H5Dcreate2(file, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    checked(H5Dflush(dataset));
    checked(H5Dclose(dataset));
}

Dataset read(hid_t dataset, std::size_t file_bytes) {
    const Handle space(H5Dget_space(dataset));
    const Handle type(H5Dget_type(dataset));
    std::vector<hsize_t> shape(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    const H5T_class_t kind = H5Tget_class(type);
    const std::size_t size = kind == H5T_STRING ? H5Tget_size(type) : checked(H5Sget_simple_extent_npoints(space));
    checked(size > file_bytes || (kind == H5T_STRING && H5Sget_simple_extent_npoints(space) != 1) ? -1 : 0);

    Dataset result{{shape.begin(), shape.end()}, {}};
    const auto read_as = [&](auto values) {
        values.resize(size);
        checked(H5Dread(dataset, type_of(values), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
        result.values = std::move(values);
    };
    kind == H5T_STRING       ? read_as(std::string())
    : kind == H5T_INTEGER    ? read_as(std::vector<std::int64_t>())
    : H5Tget_size(type) == 4 ? read_as(std::vector<float>())
                             : read_as(std::vector<double>());
    return result;
}

void write_all(hid_t group, const Datasets& datasets) {
    for (const auto& entry : datasets) {
        const std::vector<hsize_t> shape(entry.second.shape.begin(), entry.second.shape.end());
        std::visit([&](const auto& values) { write(group, entry.first, shape, values); }, entry.second.values);
    }
}

Datasets read_all(hid_t group, std::size_t file_bytes) {
    H5G_info_t contents;
    checked(H5Gget_info(group, &contents));
    Datasets datasets;
    for (hsize_t k = 0; k < contents.nlinks; ++k) {
        std::array<char, 256> name{};
        checked(H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, k, name.data(), name.size(), H5P_DEFAULT));
        datasets[name.data()] = read(Handle(H5Dopen2(group, name.data(), H5P_DEFAULT)), file_bytes);
    }
    return datasets;
}

template <class Work>
void writing(const std::filesystem::path& path, const Work& work) {
    try {
        errno = 0;
        work();
    } catch (const InputError&) {
        const std::string cause = std::generic_category().message(errno);
        std::error_code ignored;
        std::filesystem::resize_file(path, 0, ignored); // It may stay open, and the summary needs its room.
        fail_to_write(path, cause);
    }
}

} // namespace

std::string to_hdf5(const Datasets& datasets) {
    const Handle file = file_in_memory({});
    write_all(file, datasets);
    checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
    std::string bytes(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
    checked(H5Fget_file_image(file, bytes.data(), bytes.size()));
    return bytes;
}

Datasets from_hdf5(std::string_view bytes) {
    return read_all(file_in_memory(bytes), bytes.size());
}

Hdf5File::Hdf5File(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
    const Handle access = new_access();
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_file_locking(access, false, true); // The folder has a lock, and some clusters have none to give.
    if (mode == Mode::read) {
        id_ = checked(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access));
    } else {
        writing(path_, [&] { id_ = checked(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)); });
    }
}

Hdf5File::~Hdf5File() {
    H5Fclose(id_);
}

Datasets Hdf5File::read(const std::string& group) const {
    return read_all(Handle(H5Gopen2(id_, group.c_str(), H5P_DEFAULT)), std::filesystem::file_size(path_));
}

void Hdf5File::write(const std::string& group, const Datasets& datasets) {
    writing(path_, [&] {
        write_all(Handle(H5Gcreate2(id_, group.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)), datasets);
    });
}

void Hdf5File::close() {
    writing(path_, [&] { checked(H5Fclose(std::exchange(id_, -1))); });
    sync(path_);
}

} // namespace krene::io
