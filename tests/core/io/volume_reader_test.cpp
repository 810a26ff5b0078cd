#include <krene/core/geometry/grid_mesh.hpp>
#include <krene/core/io/hdf5.hpp>
#include <krene/core/io/volume_reader.hpp>
#include <krene/tests/core/io/files.hpp>
#include <krene/tests/core/io/refusal.hpp>

#include <numeric>

namespace krene::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Two tetrahedra on the triangle (1, 0, 0), (0, 1, 0), (0, 0, 1), of volumes 1/6 and 1/3. The second is reversed, and
// one node is unused.
constexpr const char* gmsh_2 = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
2
2 7 "the floor"
3 7 "tip"
$EndPhysicalNames
$Nodes
6
10 0 0 0
4 1 0 0
99 5 5 5
7 0 1 0
8 0 0 1
2 1 1 1
$EndNodes
$Elements
5
1 15 2 0 1 99
2 2 2 7 1 10 4 7
3 4 2 0 1 10 4 7 8
4 4 2 7 1 7 4 8 2
5 4 2 8 1 7 4 8 2
$EndElements
)";

constexpr const char* gmsh_4 = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
2
2 7 "the floor"
3 7 "tip"
$EndPhysicalNames
$Entities
0 0 1 2
1 0 0 0 1 1 0 1 7 0
1 0 0 0 1 1 1 0 1 1
2 0 0 0 1 1 1 2 7 8 0
$EndEntities
$Nodes
2 6 2 99
2 1 1 3
10 4 7
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 1 0 3
8 99 2
0 0 1 5 5 5 1 1 1
$EndNodes
$Elements
3 3 1 3
2 1 2 1
1 10 4 7
3 1 4 1
2 10 4 7 8
3 2 4 1
3 7 4 8 2
$EndElements
$NodeData
anything
$EndNodeData
)";

constexpr const char* medit = R"(MeshVersionFormatted 2
# A comment
Dimension
3
Vertices 6
0 0 0 0  1 0 0 0  5 5 5 0  0 1 0 0  0 0 1 0  1 1 1 3
Corners 1 1
Triangles 1  1 2 4 7
Tetrahedra 2  1 2 4 5 1  4 2 5 6 2
End
)";

constexpr const char* legacy_vtk = R"(# vtk DataFile Version 3.0
two
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 6 double
0 0 0 1 0 0 5 5 5 0 1 0 0 0 1 1 1 1
CELLS 3 14
3 0 1 3
4 0 1 3 4
4 3 1 4 5
CELL_TYPES 3
5 10 10
CELL_DATA 3
SCALARS region int
LOOKUP_TABLE default
7 1 2
)";

constexpr const char* tetgen_nodes = "6 3 0 0\n0 0 0 0\n1 1 0 0\n2 5 5 5 # unused\n3 0 1 0\n4 0 0 1\n5 1 1 1\n";
constexpr const char* tetgen_elements = "2 4 1\n0 0 1 3 4 1\n1 3 1 4 5 2.0\n";

const std::map<std::string, std::string> samples{
    {"a.msh", gmsh_2}, {"b.MSH", gmsh_4}, {"c.mesh", medit}, {"d.vtk", legacy_vtk}, {"e.ele", tetgen_elements}};

VolumeMesh read(std::string_view bytes, const std::string& name) {
    return io::read_volume_mesh(
        name, [&](const std::string& wanted) { return std::string(wanted == name ? bytes : tetgen_nodes); });
}

double measure_of(const VolumeMesh& mesh) {
    double sum = 0;
    for (int e = 0; e < mesh.elements(); ++e) {
        EXPECT_GT(mesh.measure(e), 0);
        sum += mesh.measure(e);
    }
    return sum;
}

TEST(VolumeReader, EveryFormatGivesTheSameCleanMeshHoweverItWasSaved) {
    for (const auto& [name, text] : samples) {
        for (const std::string& bytes : {text, "\xEF\xBB\xBF\n" + replaced(text, "\n", "\r\n") + "\r\n"}) {
            const VolumeMesh mesh = read(bytes, name);
            EXPECT_THAT(mesh.connectivity, ElementsAre(0, 1, 2, 3, 1, 2, 3, 4)) << name;
            EXPECT_EQ(mesh.nodes.back(), (Triple{1, 1, 1})) << name;
            EXPECT_DOUBLE_EQ(measure_of(mesh), 0.5) << name;
        }
    }
}

TEST(VolumeReader, GroupsKeepTheirNames) {
    const auto groups = [](const std::string& name) { return read(samples.at(name), name).groups; };
    for (const std::string name : {"a.msh", "b.MSH"}) {
        EXPECT_THAT(groups(name)["the floor"].facets, ElementsAre(Facet{0, 1, 2}));
        EXPECT_THAT(groups(name)["tip"].elements, ElementsAre(1));
        EXPECT_THAT(groups(name)["volume 8"].elements, ElementsAre(1));
    }
    EXPECT_THAT(groups("c.mesh")["surface 7"].facets, ElementsAre(Facet{0, 1, 2}));
    EXPECT_THAT(groups("c.mesh")["point 3"].facets, ElementsAre(Facet{-1, -1, 4}));
    EXPECT_THAT(groups("d.vtk")["region 2"].elements, ElementsAre(1));
    EXPECT_THAT(groups("e.ele")["volume 2"].elements, ElementsAre(1));
}

TEST(VolumeReader, AReversedQuadraticElementKeepsEachNodeOnItsEdge) {
    const VolumeMesh mesh =
        read("$MeshFormat 2.2 0 8 $EndMeshFormat $Nodes 10 1 0 0 0 2 0 2 0 3 2 0 0 4 0 0 2 5 0 1 0 6 1 1 0 7 1 0 0 "
             "8 0 0 1 9 1 0 1 10 0 1 1 $EndNodes $Elements 1 1 11 0 1 2 3 4 5 6 7 8 9 10 $EndElements",
             "a.msh");
    const VolumeMesh rebuilt = with_order(with_order(mesh, 1), 2);
    EXPECT_DOUBLE_EQ(measure_of(mesh), 8.0 / 6);
    for (int k = 0; k < 10; ++k) {
        EXPECT_EQ(mesh.nodes[mesh.element(0)[k]], rebuilt.nodes[rebuilt.element(0)[k]]) << k;
    }
}

TEST(VolumeReader, FaultsAreNamed) {
    const std::vector<std::array<std::string, 4>> cases{
        {"a.msh", "2 1 1 1\n", "2 0.5 0.5 0\n", "a.msh: element 4 is degenerate: it has no volume"},
        {"a.msh", "3 4 2 0 1 10 4 7 8", "3 7 2 0 1 10 4 7 8 2", "element 3 is a pyramid"},
        {"a.msh", "10 4 7 8", "10 4 7 3", "element 3 uses node 3, which the file does not have"},
        {"a.msh", "99 5 5 5", "4 5 5 5", "two nodes have the number 4"},
        {"a.msh", "99 5 5 5", "99 5 nan 5", "a.msh:13: expected a finite number"},
        {"a.msh", "$Nodes\n6", "$Nodes\n6000000000000", "a.msh:17: expected a whole number"},
        {"a.msh", "$Elements\n5", "$Elements\n4", "a count is wrong"},
        {"b.MSH", "4.1", "4.0", "save it as 2.2 or 4.1"},
        {"c.mesh", "Tetrahedra 2", "Tetrahedra 1", "a count is wrong"},
        {"c.mesh", "Tetrahedra 2  1 2 4 5 1  4 2 5 6 2", "Triangles 1 1 2 5 0", "so it is a surface"},
        {"d.vtk", "5 10 10", "5 10 9", ""},
        {"d.vtk", "5 10 10", "5 9 9", "is a vtkQuad"},
        {"e.ele", "2 4 1", "2000000000 4 1", "e.ele:4: the file is cut short"}};
    for (const auto& [name, from, to, message] : cases) {
        const std::string actual = refusal(read, replaced(samples.at(name), from, to), name);
        EXPECT_THAT(actual, HasSubstr(message));
        EXPECT_EQ(actual.empty(), message.empty()) << actual;
    }
}

/// A file is either refused, or is whole up to its last element.
void fuzz(const std::string& bytes, const std::string& name) {
    const int elements = read(bytes, name).elements();
    for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 400) {
        if (refusal(read, bytes.substr(0, size), name).empty()) {
            EXPECT_EQ(read(bytes.substr(0, size), name).elements(), elements) << name << " cut at " << size;
        }
    }
    EXPECT_GT(garbled_refusals(read, bytes, name), 10) << name;
}

TEST(VolumeReader, DamagedFilesAreRefused) {
    for (const std::string name : {"a.msh", "b.MSH", "c.mesh", "e.ele"}) {
        fuzz(samples.at(name), name);
    }
}

TEST(VolumeReader, ReferenceMeshesHaveTheirListedSizes) {
    const fs::path data = KRENE_REFERENCE_DATA;
    if (data.empty()) {
        GTEST_SKIP() << "KRENE_REFERENCE_DATA is not set";
    }
    const std::vector<std::tuple<std::string, int, double>> listed{
        {"tri2d_kangaroo_fine_v22_binary.msh", 2700, 0.903518},
        {"tri2d_snake_v41_binary.msh", 6156, 39548},
        {"tri2d_walker.obj", 310, 10},
        {"tri2d_circle_in_square_medit.mesh", 932, 1},
        {"tet_bar2523_v41_ascii.msh", 2523, 5},
        {"tet_msh_tetra_v22_ascii.msh", 127, 0.0182792},
        {"tet_elbow_medit.mesh", 8161, 8.77362e-4},
        {"tet_octahedron.node", 1224, 85.3333},
        {"tet_cube96_appended.vtu", 96, 8}};
    for (const auto& [name, elements, measure] : listed) {
        const VolumeMesh mesh =
            io::read_volume_mesh(data / "meshes" / name, [](const std::string& path) { return read_text(path); });
        EXPECT_EQ(mesh.elements(), elements) << name;
        EXPECT_NEAR(measure_of(mesh) / measure, 1, 2e-5) << name;
        if (name.ends_with("binary.msh")) {
            fuzz(read_text(data / "meshes" / name), name);
        }
    }
}

TEST(GridMesh, FillsItsBoxAndCarvesRoundShapes) {
    for (const int d : {2, 3}) {
        const double z = d - 2;
        const VolumeMesh mesh = grid_mesh(d, {{-1, -1, -z}, {1, 1, z}}, {21, 20, 19});
        double surface = 0;
        for (const BoundaryFace& face : boundary_faces(mesh)) {
            surface += face.measure;
        }
        EXPECT_NEAR(measure_of(mesh), d == 2 ? 4 : 8, 1e-9);
        EXPECT_NEAR(surface, d == 2 ? 8 : 24, 1e-9); // So neighbouring cells conform.
        EXPECT_NEAR(measure_of(carved(mesh, {Sphere{{}, 0.9}})) / (M_PI * 0.81 * (d == 2 ? 1 : 1.2)), 1, 0.015);
    }
}

TEST(Hdf5, KeepsEveryKindOfDatasetAndNoticesDamage) {
    std::vector<double> reals(6000);
    std::iota(reals.begin(), reals.end(), 0.25);
    const Datasets given{{"cube", {{10, 20, 30}, reals}},
                         {"none", {{0}, std::vector<double>()}},
                         {"number", {{}, std::vector<std::int64_t>{-7}}},
                         {"text", {{}, "größe"}}};
    std::string bytes = io::to_hdf5(given);
    const Datasets back = io::from_hdf5(bytes);
    for (const auto& [name, dataset] : given) {
        EXPECT_EQ(back.at(name).shape, dataset.shape);
        EXPECT_TRUE(back.at(name).values == dataset.values) << name;
    }
    EXPECT_THROW(io::from_hdf5(bytes.substr(0, bytes.size() / 2)), InputError);
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_THROW(io::from_hdf5(bytes), InputError);
}

} // namespace
} // namespace krene::test
