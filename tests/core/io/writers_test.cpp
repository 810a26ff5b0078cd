#include <krene/core/error.hpp>
#include <krene/core/io/collection.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/core/io/file.hpp>
#include <krene/core/io/frame_series.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/tests/core/io/files.hpp>

#include <gmock/gmock.h>

#include <random>

namespace krene::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

template <class Value>
FrameField random_field(const std::string& name, int components, std::size_t particles, std::mt19937_64& random) {
    std::vector<Value> values(components * particles);
    for (Value& value : values) {
        value = static_cast<Value>(std::normal_distribution(0.0, 1e12)(random));
    }
    return {.name = name, .components = components, .values = values};
}

Frame random_frame(std::size_t particles, int seed = 0) {
    std::mt19937_64 random(seed);
    return {.time = 0,
            .points = random_field<double>("points", 3, particles, random),
            .fields = {random_field<std::int64_t>("id", 1, particles, random),
                       random_field<float>("velocity", 3, particles, random)}};
}

TEST(Vtu, ReadsBackBitForBit) {
    const Scratch scratch;
    io::VtuWriter writer;
    // The counts leave every remainder of base64's triplets, within one of VTK's blocks and across several.
    for (const std::size_t particles : {0, 1, 2, 3, 4, 1365, 8191, 8192, 40'000, 40'001, 40'002}) {
        const Frame written = random_frame(particles);
        writer.write(written, scratch / "a.vtu");
        const Frame read = read_vtu(scratch / "a.vtu");
        EXPECT_TRUE(read.points.values == written.points.values) << particles;
        ASSERT_EQ(read.fields.size(), written.fields.size());
        for (std::size_t i = 0; i < read.fields.size(); ++i) {
            EXPECT_EQ(read.fields[i].name, written.fields[i].name);
            EXPECT_EQ(read.fields[i].components, written.fields[i].components);
            EXPECT_TRUE(read.fields[i].values == written.fields[i].values) << particles;
        }
        EXPECT_NEAR(io::vtu_bytes(particles, 44 * particles), fs::file_size(scratch / "a.vtu"), 1500);
    }
    EXPECT_THAT(read_text(scratch / "a.vtu").substr(0, 500),
                AllOf(HasSubstr("header_type=\"UInt64\""), HasSubstr("format=\"binary\"")));
}

TEST(Vtu, KeepsLinesAndTriangles) {
    const Scratch scratch;
    io::VtuWriter writer;
    Frame frame = random_frame(5);
    for (const auto kind : {FrameCells::Kind::line, FrameCells::Kind::triangle}) {
        frame.cells = {.kind = kind, .corners = {4, 0, 1, 1, 3, 2}};
        writer.write(frame, scratch / "a.vtu");
        const FrameCells read = read_vtu(scratch / "a.vtu").cells.value();
        EXPECT_EQ(read.kind, kind);
        EXPECT_EQ(read.corners, frame.cells->corners);
    }
    frame.cells.reset();
    writer.write(frame, scratch / "a.vtu");
    EXPECT_FALSE(read_vtu(scratch / "a.vtu").cells);
}

TEST(Vtu, FullDiskAtAnyByteIsAnErrorAndKeepsTheOldFile) {
    const Scratch scratch;
    io::VtuWriter writer;
    const Frame frame = random_frame(300);
    writer.write(frame, scratch / "a.vtu");
    const auto size = static_cast<long>(fs::file_size(scratch / "a.vtu"));
    write_text(scratch / "a.vtu", "old");
    for (long room = size - 1; room >= 0; room -= room > size - 300 ? 7 : 211) {
        const std::string message = message_of<RunError>([&] {
            const FileSizeLimit limit(room);
            writer.write(frame, scratch / "a.vtu");
        });
        ASSERT_THAT(message, HasSubstr("a.vtu: File too large")) << room;
        ASSERT_THAT(contents_of(scratch.path()), ElementsAre(Pair("a.vtu", "old")));
    }
}

TEST(File, FullDiskIsAnErrorThatChangesNothing) {
    const Scratch scratch;
    write_text(scratch / "a", "old");
    const auto failure_of = [](const auto& work) {
        const FileSizeLimit limit(5);
        return message_of<RunError>(work);
    };
    EXPECT_THAT(failure_of([&] { io::append(scratch / "a", "too long"); }), HasSubstr("cannot write"));
    EXPECT_THAT(failure_of([&] { io::replace(scratch / "a", "too long"); }), HasSubstr("cannot write"));
    EXPECT_THAT(contents_of(scratch.path()), ElementsAre(Pair("a", "old")));
}

TEST(Collection, IsValidAfterEveryEntryAndSeldomRewritten) {
    const Scratch scratch;
    const fs::path path = scratch / "a.pvd";
    io::Collection collection(path);
    EXPECT_TRUE(read_collection(path).empty());

    int rewrites = 0;
    for (std::size_t i = 0; i < 400; ++i) {
        const auto size = fs::file_size(path);
        collection.add(i / 7.0, std::to_string(i) + ".vtu");
        rewrites += fs::file_size(path) != size ? 1 : 0;
        const auto listed = read_collection(path);
        ASSERT_EQ(listed.size(), i + 1);
        ASSERT_EQ(listed.back().time, i / 7.0);
        ASSERT_EQ(listed.back().file, std::to_string(i) + ".vtu");
    }
    EXPECT_LT(rewrites, 12);

    collection.shrink_to_fit();
    EXPECT_EQ(read_collection(path).size(), 400);
    EXPECT_EQ(read_text(path).find("     "), std::string::npos);
}

TEST(Collection, StaysValidOnAFullDisk) {
    const Scratch scratch;
    io::Collection collection(scratch / "a.pvd");
    std::size_t added = 0;
    const std::string message = message_of<RunError>([&] {
        const FileSizeLimit limit(3000);
        for (; added < 1000; ++added) {
            collection.add(1, "frame.vtu");
        }
    });
    EXPECT_THAT(message, HasSubstr("a.pvd"));
    EXPECT_EQ(read_collection(scratch / "a.pvd").size(), added);
}

TEST(TimeTable, QuotesNamesAndKeepsEveryDigit) {
    const Scratch scratch;
    const std::vector<std::string> names{"plain µ", "a,b", "say \"hi\"", "two\nlines"};
    io::TimeTable table(scratch / "a.csv", names);
    table.add_row(0.1, std::vector{1.0 / 3, -2e-300, 0.0, 1e22});
    table.flush();
    EXPECT_EQ(read_text(scratch / "a.csv"), "time,plain µ,\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\"\n"
                                            "0.1,0.3333333333333333,-2e-300,0,1e+22\n");
}

TEST(FrameSeries, ListsItsFramesInOrder) {
    const Scratch scratch;
    io::OutputFolder folder(scratch.path(), io::FrameSeries::files("a"), false);
    io::FrameSeries series(folder, "a");
    for (int i = 0; i < 20; ++i) {
        (series.vacant_frame() = random_frame(100 + (i / 5), i)).time = i / 4.0;
        series.submit();
    }
    series.finish();

    const std::vector<Frame> frames = read_series(scratch / "a.pvd");
    ASSERT_EQ(frames.size(), 20);
    EXPECT_EQ(series.times().size(), 20);
    for (int i = 0; i < 20; ++i) {
        EXPECT_EQ(frames[i].time, i / 4.0);
        EXPECT_TRUE(frames[i].points.values == random_frame(100 + (i / 5), i).points.values);
    }
}

} // namespace
} // namespace krene::test
