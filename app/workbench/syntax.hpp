// Tells the parts of a line of code apart, for its colours.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lockstep {

enum class Syntax { cpp, assembly };

// `parallel` is what makes the code run on many threads: CUDA's own words, and OpenMP's pragmas. In
// assembly it is an instruction that touches memory or other threads.
enum class Token : std::uint8_t { plain, comment, keyword, type, number, text, parallel };

// Takes a file's lines in their order, since a comment may span several.
class Highlighter {
 public:
  explicit Highlighter(Syntax syntax) : syntax_(syntax) {}

  // One for each byte.
  std::vector<Token> tokensOf(std::string_view line);

 private:
  Syntax syntax_;
  bool inComment_ = false;
};

}  // namespace lockstep
