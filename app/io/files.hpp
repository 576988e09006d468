#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace lockstep {

// Throws InputError with the cause. The caller adds the file's name.
std::string readFile(const std::filesystem::path& path);

// Throws InputError unless the file could be written, so that a long run does not fail at its end.
void requireWritable(const std::filesystem::path& path);

// Writes beside the file and then renames, so that a failure leaves any earlier file whole.
void replaceFile(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write);

// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

// "stem-0001.extension" in the working folder, or the first later number that is free.
std::filesystem::path unusedName(std::string_view stem, std::string_view extension);

}  // namespace lockstep
