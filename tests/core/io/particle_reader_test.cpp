#include <krene/core/io/file.hpp>
#include <krene/core/io/particle_reader.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/tests/core/io/refusal.hpp>

#include <fstream>
#include <map>

namespace krene::test {
namespace {

using testing::HasSubstr;

const ParticleTable expected{{{1, 2, 3}, {4, 5.5, 6}}, {{-1, 0, 0.25}, {7, 8, 9}}};
const std::string csv = "x,y,z,vx,vy,vz\n1,2,3,-1,0,0.25\n4,5.5,6,7,8,9\n";
const std::string legacy = "# vtk DataFile Version 3.0\ntwo\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n1 2 3\n4 5.5 6\n"
                           "VERTICES 2 4\n1 0\n1 1\nPOINT_DATA 2\nVECTORS force float\n0 0 0 0 0 0\n"
                           "VECTORS Velocity double\n-1 0 0.25\n7 8 9";
const std::string vtp = R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="0.1"><PolyData><Piece NumberOfPoints="2">
<PointData><DataArray type="Float32" Name="velocity" NumberOfComponents="3" format="ascii">-1 0 0.25 7 8 9</DataArray>
</PointData><Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">1 2 3 4 5.5 6</DataArray></Points>
</Piece></PolyData></VTKFile>)";

std::string own_frame() {
    const io::TemporaryFile file("");
    io::VtuWriter().write(
        {0,
         {"points", 3, std::vector<double>{1, 2, 3, 4, 5.5, 6}},
         {{"id", 1, std::vector<std::int64_t>{0, 1}}, {"velocity", 3, std::vector<float>{-1, 0, 0.25, 7, 8, 9}}}},
        file.path());
    std::ifstream stream(file.path());
    return {std::istreambuf_iterator(stream), {}};
}

std::map<std::string, std::string> vtk_samples() {
    return {{"a.vtk", legacy}, {"a.VTP", vtp}, {"a.vtu", own_frame()}};
}

void expect_both(const std::string& bytes, const std::string& name) {
    const ParticleTable table = io::read_particles(bytes, name);
    EXPECT_EQ(table.positions, expected.positions) << name;
    EXPECT_EQ(table.velocities, expected.velocities) << name;
}

TEST(ParticleReader, ReadsVtkFiles) {
    for (const auto& [name, bytes] : vtk_samples()) {
        expect_both(bytes, name);
        expect_both(std::string("\xef\xbb\xbf\n") + replaced(bytes, "\n", "\r\n"), name);
    }
}

TEST(ParticleReader, ReadsCsvFromSpreadsheetsParaViewAndNumPy) {
    expect_both(csv, "a.csv");
    expect_both("# " + csv, "a.csv");
    expect_both(std::string("Title\r\n") + replaced(replaced(replaced(csv, ",", ";"), ".", ","), "\n", "\r\n\r\n"),
                "a.CSV");
    expect_both(R"("id","velocity:0","velocity:1","velocity:2","Points:0","Points:1","Points:2")"
                "\n0,-1,0,0.25,1,2,3\n1,7,8,9,4,5.5,6",
                "a.csv");
}

TEST(ParticleReader, TakesWhatIsLeftOutAsZero) {
    const ParticleTable flat = io::read_particles("Y,X\n2,1\n", "a.csv");
    EXPECT_EQ(flat.positions, (std::vector<Triple>{{1, 2, 0}}));
    EXPECT_EQ(flat.velocities, std::vector<Triple>(1));
    EXPECT_EQ(io::read_particles(replaced(vtp, "velocity", "force"), "a.vtp").velocities, std::vector<Triple>(2));
}

TEST(ParticleReader, NamesTheCause) {
    const auto message = [](const std::string& text, const char* name) {
        return refusal(io::read_particles, text, name);
    };
    EXPECT_THAT(message(replaced(csv, "5.5", "five"), "a.csv"), HasSubstr(":3: y is \"five\""));
    EXPECT_THAT(message(replaced(csv, "0.25", ""), "a.csv"), HasSubstr(":2: the vz is missing"));
    EXPECT_THAT(message(replaced(csv, "0.25", "nan"), "a.csv"), HasSubstr(":2: the vz is missing"));
    EXPECT_THAT(message("x,z\n1,2\n", "a.csv"), HasSubstr(":1: expected one column \"y\""));
    EXPECT_THAT(message("1,2\n", "a.csv"), HasSubstr("a header with a column \"x\""));
    EXPECT_THAT(message("x,y\n", "a.csv"), HasSubstr("no points"));
    EXPECT_THAT(message(replaced(vtp, "5.5", "nan"), "a.vtp"), HasSubstr("point 2 of 2 is not finite"));
    EXPECT_THAT(message(replaced(legacy, "POINTS 2", "POINTS 3"), "a.vtk"), HasSubstr("damaged"));
    EXPECT_THAT(message(vtp, "a.vtu"), HasSubstr("damaged"));
    EXPECT_THAT(message(csv, "a.txt"), HasSubstr(".vtu, .vtp, .vtk or .csv"));
}

TEST(ParticleReader, RefusesTruncatedFiles) {
    for (const auto& [name, bytes] : vtk_samples()) {
        for (std::size_t size = 0; size + 1 < bytes.size(); ++size) {
            // A legacy file is whole after any of its sections.
            const bool may_be_whole = name == "a.vtk" && size > legacy.find("6\n") && size < legacy.find("-1");
            EXPECT_TRUE(!refusal(io::read_particles, bytes.substr(0, size), name).empty() || may_be_whole)
                << name << " of " << size << " bytes";
        }
    }
}

TEST(ParticleReader, SurvivesGarbledBytes) {
    for (const auto& [name, bytes] : vtk_samples()) {
        EXPECT_GT(garbled_refusals(io::read_particles, bytes, name), 0) << name;
    }
}

} // namespace
} // namespace krene::test
