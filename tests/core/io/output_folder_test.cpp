#include <krene/core/error.hpp>
#include <krene/core/io/file.hpp>
#include <krene/core/io/output_folder.hpp>
#include <krene/tests/core/io/files.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::Pair;

class OutputFolder : public testing::Test {
protected:
    void write_results(int frames, bool overwrite) const {
        io::OutputFolder folder(path, wanted, overwrite);
        folder.clear();
        folder.write_editable("scene.toml", "frames = " + std::to_string(frames));
        for (int i = 0; i < frames; ++i) {
            io::replace(folder.claim("frames/" + std::to_string(i) + ".vtu"), "ours");
        }
    }

    /// Also checks that the refusal changed nothing.
    [[nodiscard]] std::string refusal(bool overwrite) const {
        const auto before = contents_of(scratch.path());
        std::string message = message_of<InputError>([&] { write_results(1, overwrite); });
        EXPECT_EQ(contents_of(scratch.path()), before);
        return message;
    }

    Scratch scratch;
    fs::path path = scratch / "results";
    std::vector<std::string> wanted{"scene.toml", "frames/[0-9].vtu"};
};

TEST_F(OutputFolder, ResultsNeedOverwrite) {
    write_results(2, false);
    EXPECT_THAT(refusal(false), HasSubstr("--overwrite"));
}

TEST_F(OutputFolder, OverwriteRemovesStaleFilesAndNoOthers) {
    write_text(path / "notes.txt", "mine");
    write_results(5, false);
    write_text(path / "frames/cut.vtu", "mine");
    fs::rename(path / "frames/4.vtu", io::draft_of(path / "frames/4.vtu")); // As a kill leaves it.
    write_results(2, true);

    EXPECT_THAT(contents_of(path), IsSupersetOf({Pair("notes.txt", "mine"), Pair("scene.toml", "frames = 2")}));
    EXPECT_THAT(contents_of(path / "frames"),
                testing::ElementsAre(Pair("0.vtu", "ours"), Pair("1.vtu", "ours"), Pair("cut.vtu", "mine")));
}

TEST_F(OutputFolder, RefusesSomeoneElsesFileOfAWantedName) {
    for (const char* name : {"scene.toml", "frames/7.vtu", "frames"}) {
        write_text(path / name, "mine");
        EXPECT_THAT(refusal(true), HasSubstr((path / name).string() + " is in the way"));
        fs::remove_all(path);
    }
    write_results(2, false);
    write_text(path / "frames/7.vtu", "mine");
    EXPECT_THAT(refusal(true), HasSubstr("7.vtu is in the way"));
}

TEST_F(OutputFolder, ANameStopsBeingOursOnceItsFileIsGone) {
    write_results(5, false);
    write_results(1, true);
    write_text(path / "frames/3.vtu", "mine");
    EXPECT_THAT(refusal(true), HasSubstr("3.vtu is in the way"));
}

TEST_F(OutputFolder, RefusesALinkInPlaceOfAResult) {
    write_results(1, false);
    write_text(scratch / "elsewhere", "mine");
    fs::remove(path / "frames/0.vtu");
    fs::create_symlink(scratch / "elsewhere", path / "frames/0.vtu");
    EXPECT_THAT(refusal(true), HasSubstr("0.vtu is in the way"));
}

TEST_F(OutputFolder, AnEditedSceneIsTheUsers) {
    write_results(2, false);
    write_text(path / "scene.toml", "frames = 3");
    EXPECT_THAT(refusal(true), HasSubstr("scene.toml is in the way"));
}

TEST_F(OutputFolder, TheSceneOutlivesClearing) {
    write_results(2, false);
    io::OutputFolder(path, wanted, true).clear();
    EXPECT_THAT(contents_of(path), Contains(Pair("scene.toml", "frames = 2")));
    EXPECT_THAT(contents_of(path), Not(Contains(Key("frames/0.vtu"))));
    EXPECT_NO_THROW(write_results(1, true));
}

TEST_F(OutputFolder, IsLockedOnlyWhileInUse) {
    {
        const io::OutputFolder first(path, wanted, false);
        EXPECT_THAT(refusal(true), HasSubstr("in use"));
    }
    EXPECT_NO_THROW(write_results(1, false));
}

TEST_F(OutputFolder, RefusesAFileAsTheFolder) {
    write_text(path, "mine");
    EXPECT_THAT(refusal(true), HasSubstr("as the output folder"));
}

TEST_F(OutputFolder, NumberedFoldersAreNew) {
    EXPECT_EQ(io::create_numbered_folder(path, "dam"), path / "dam-001");
    write_text(path / "dam-002", "a file");
    EXPECT_EQ(io::create_numbered_folder(path, "dam"), path / "dam-003");
    EXPECT_THROW(io::create_numbered_folder(path / "dam-002", "dam"), InputError);
}

} // namespace
} // namespace krene::test
