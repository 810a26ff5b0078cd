#include <krene/core/geometry/distance_field.hpp>
#include <krene/core/geometry/mass_properties.hpp>
#include <krene/core/io/mesh_reader.hpp>
#include <krene/tests/core/io/refusal.hpp>
#include <krene/tests/meshes.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>

namespace krene::test {
namespace {

using testing::HasSubstr;

const TriangleMesh wedge{{{0, 0, 0}, {2, 0, 0}, {0, 1.5, 0}, {0, 0, -1}}, {{0, 1, 2}, {0, 3, 1}}};
const std::string obj = "# a wedge\nv 0 0 0\nv 2 0 0\nv 0 1.5 0\nv 0 0 -1\nf 1 2 3\nf 1 4 2\n";
const std::string stl = "solid wedge\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1.5 0\n"
                        "endloop\nendfacet\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 -1\n"
                        "vertex 2 0 0\nendloop\nendfacet\nendsolid";
const std::string ply_header = "ply\nformat ascii 1.0\nelement camera 1\nproperty uchar lens\nelement vertex 4\n"
                               "property float32 x\nproperty float y\nproperty float z\nproperty uint8 red\n"
                               "element face 2\nproperty list uchar int vertex_index\nend_header\n";
const std::string ply = ply_header + "5\n0 0 0 9\n2 0 0 9\n0 1.5 0 9\n0 0 -1 9\n3 0 1 2\n3 0 3 1";

template <class T>
std::string bytes_of(T value, bool big_endian = false) {
    const std::string bytes(reinterpret_cast<const char*>(&value), sizeof(value));
    return big_endian ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
}

std::string binary_stl(const TriangleMesh& mesh) {
    std::string bytes = std::string("solid").append(75, ' ') + bytes_of(static_cast<int>(mesh.triangles.size()));
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        bytes += std::string(12, '\0');
        for (const Triple& corner : triples::corners(mesh, t)) {
            bytes += bytes_of(float(corner[0])) + bytes_of(float(corner[1])) + bytes_of(float(corner[2]));
        }
        bytes += std::string(2, '\0');
    }
    return bytes;
}

std::string binary_ply(const TriangleMesh& mesh, bool big) {
    std::string bytes = replaced(ply_header, "ascii", big ? "binary_big_endian" : "binary_little_endian") + '\n';
    for (const auto& [x, y, z] : mesh.vertices) {
        bytes += bytes_of(float(x), big) + bytes_of(float(y), big) + bytes_of(float(z), big) + '\r';
    }
    for (const auto& [a, b, c] : mesh.triangles) {
        bytes += bytes_of('\3') + bytes_of(a, big) + bytes_of(b, big) + bytes_of(c, big);
    }
    return bytes;
}

const std::map<std::string, std::string> samples{{"text.obj", obj},
                                                 {"text.stl", stl},
                                                 {"text.ply", ply},
                                                 {"binary.STL", binary_stl(wedge)},
                                                 {"little.Ply", binary_ply(wedge, false)},
                                                 {"big.ply", binary_ply(wedge, true)}};

void expect_wedge(const std::string& bytes, const std::string& name) {
    const TriangleMesh mesh = welded(io::read_mesh(bytes, name), 0);
    EXPECT_EQ(mesh.vertices, wedge.vertices) << name;
    EXPECT_EQ(mesh.triangles, wedge.triangles) << name;
}

TEST(MeshReader, ReadsEveryFormatHoweverItsTextWasSaved) {
    for (const auto& [name, bytes] : samples) {
        expect_wedge(bytes, name);
        if (name.starts_with("text")) {
            expect_wedge(std::string("\xef\xbb\xbf\r\n") + replaced(bytes, "\n", " \r\n\r\n"), name);
            expect_wedge(replaced(replaced(bytes, "\n", "\r"), " ", "\t "), name);
        }
    }
}

TEST(MeshReader, ReadsEveryKindOfObjCorner) {
    const std::string faces = "vn 0 0 1\nusemtl steel\nf 1/7/1 2//9 \\\n 3/2 # first\nl 1 2\nf -4 -1 -3";
    expect_wedge(replaced(obj, "f 1 2 3\nf 1 4 2", faces), "a.obj");
}

TEST(MeshReader, TriangulatesConcavePolygons) {
    const std::string ell = "v 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nf 1 2 3 4 5 6\n";
    EXPECT_NEAR(mass_properties(repaired(io::read_mesh(ell, "ell.obj")), 2).volume, 5, 1e-12);
}

TEST(MeshReader, RefusesEveryTruncation) {
    for (const auto& [name, bytes] : samples) {
        // An OBJ file has no count and no end mark, so it is whole as soon as one face is.
        for (std::size_t size = 0; size < (name == "text.obj" ? obj.find("3\n") : bytes.size()); ++size) {
            EXPECT_NE(refusal(io::read_mesh, bytes.substr(0, size), name), "") << name << " of " << size << " bytes";
        }
    }
}

TEST(MeshReader, NamesTheCause) {
    const auto message = [](const std::string& bytes, const char* name) { return refusal(io::read_mesh, bytes, name); };
    TriangleMesh broken = wedge;
    broken.triangles[1][1] = 4;
    EXPECT_THAT(message(binary_ply(broken, false), "a.ply"),
                HasSubstr("face 2 of 2 uses vertex 4, and the file has 4"));
    broken.triangles[1][1] = -1;
    EXPECT_THAT(message(binary_ply(broken, true), "a.ply"), HasSubstr("uses vertex -1"));
    broken = wedge;
    broken.vertices[1][2] = std::nan("");
    EXPECT_THAT(message(binary_stl(broken), "a.stl"),
                testing::AnyOf(HasSubstr("vertex 2 of 6 is not finite"), HasSubstr("vertex 2 non-finite")));
    EXPECT_THAT(message(replaced(obj, "1 4 2", "1 5 2"), "a.obj"), HasSubstr(":7: a face uses vertex 5"));
    EXPECT_THAT(message(replaced(obj, "1.5", "1,5"), "a.obj"),
                HasSubstr(":4: expected a finite number, found \"1,5\""));
    EXPECT_THAT(message(replaced(stl, "1.5", "inf"), "a.stl"), HasSubstr(":6: expected a finite number"));
    EXPECT_THAT(message(replaced(ply, "face 2", "face 1"), "a.ply"), HasSubstr("more values than its header"));
    EXPECT_THAT(message("solid\nendsolid\n", "a.stl"), HasSubstr("no faces"));
    EXPECT_THAT(message(obj, "a.step"), HasSubstr(".stl, .obj or .ply"));
}

TEST(MeshReader, SurvivesGarbledBytes) {
    for (const auto& [name, bytes] : samples) {
        EXPECT_GT(garbled_refusals(io::read_mesh, bytes, name), 0) << name;
    }
}

/// Each one's field is negative in as much space as its triangles enclose.
TEST(MeshReader, FillsEveryReferenceSurface) {
    const std::filesystem::path data = KRENE_REFERENCE_DATA;
    if (data.empty()) {
        GTEST_SKIP() << "KRENE_REFERENCE_DATA is not set";
    }
    int meshes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data / "meshes")) {
        if (const std::string name = entry.path().filename(); name.starts_with("surf_")) {
            SCOPED_TRACE(name);
            std::ifstream file(entry.path(), std::ios::binary);
            const RepairedMesh mesh = repaired(io::read_mesh(std::string(std::istreambuf_iterator(file), {}), name));
            ASSERT_TRUE(mesh.has_inside);
            EXPECT_TRUE(is_closed(mesh.mesh));

            const Box box = bounds(mesh.mesh);
            const double pitch = triples::diagonal(box) / 120;
            const DistanceField<double, 3> field(mesh, pitch, 8 * pitch);
            const auto size = vec<double, 3>(box.max) - vec<double, 3>(box.min);
            std::mt19937 random(1);
            constexpr int points = 200'000;
            double volume = 0;
            for (int p = 0; p < points; ++p) {
                Vec<double, 3> point;
                for (int a = 0; a < 3; ++a) {
                    point[a] = std::uniform_real_distribution(box.min[a], box.max[a])(random);
                }
                volume += field.on_host().proximity(point).distance < 0 ? size[0] * size[1] * size[2] / points : 0;
            }
            EXPECT_NEAR(volume / mass_properties(mesh, 3).volume, 1, 0.03);
            ++meshes;
        }
    }
    EXPECT_GE(meshes, 4);
}

} // namespace
} // namespace krene::test
