#pragma once

#include <krene/app/input_files.hpp>
#include <krene/search/champions.hpp>

#include <string>

namespace krene::app {

/// A genome with the rods that it is for. Its numbers read back to the same bits.
std::string to_json(const search::Champion& champion, const search::Creature& creature);

/// Gives the creature the genome's number of pairs. Throws InputError, with the file's name, unless it is whole and for
/// these rods.
search::Genome load_genome(const InputFile& file, search::Creature& creature);

} // namespace krene::app
