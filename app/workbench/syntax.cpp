#include "app/workbench/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "app/workbench/machine_code.hpp"

namespace lockstep {
namespace {

constexpr std::string_view keywords =
    " alignas break case catch class concept const constexpr continue default do else enum explicit"
    " extern false final for if inline namespace new nullptr override private protected public"
    " reinterpret_cast requires return sizeof static static_assert static_cast struct switch"
    " template this throw true try typedef typename using virtual volatile while ";
constexpr std::string_view typeNames =
    " auto bool char double double4 float float2 float3 float4 int long short size_t unsigned void"
    " Real Vec3 Vec4 ";
constexpr std::string_view cudaWords = " threadIdx blockIdx blockDim gridDim warpSize atomicAdd ";

bool isAmong(std::string_view word, std::string_view list) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

Token kindOfWord(std::string_view word) {
  if (word.starts_with("__") || isAmong(word, cudaWords)) return Token::parallel;
  if (word.starts_with('#') || isAmong(word, keywords)) return Token::keyword;
  return isAmong(word, typeNames) ? Token::type : Token::plain;
}

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

// The length and the kind of the token that the text starts with, outside a block comment.
std::pair<std::size_t, Token> nextToken(std::string_view text, Syntax syntax) {
  if (text.starts_with("//")) return {text.size(), Token::comment};
  if (text.starts_with("#pragma")) return {text.size(), Token::parallel};
  if (text.front() == '"') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return {std::min(end + 1, text.size()), Token::text};
  }
  const bool number = isDigit(text.front());
  const auto continues = [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
           (letter == '.' && (number || syntax == Syntax::assembly));
  };
  if (!continues(text.front()) && text.front() != '#') return {1, Token::plain};
  const std::size_t length =
      std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin();
  if (number) return {length, Token::number};
  return {length, syntax == Syntax::cpp ? kindOfWord(text.substr(0, length)) : Token::plain};
}

}  // namespace

std::vector<Token> Highlighter::tokensOf(std::string_view line) {
  std::vector<Token> tokens;
  while (tokens.size() < line.size()) {
    const std::string_view rest = line.substr(tokens.size());
    if (inComment_ || rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", inComment_ ? 0 : 2);
      inComment_ = end == std::string_view::npos;
      tokens.insert(tokens.end(), inComment_ ? rest.size() : end + 2, Token::comment);
    } else {
      const auto [length, token] = nextToken(rest, syntax_);
      tokens.insert(tokens.end(), length, token);
    }
  }
  if (const std::string_view opcode = syntax_ == Syntax::assembly ? opcodeIn(line) : "";
      !opcode.empty()) {
    const InstructionKind kind = kindOfInstruction(opcode);
    std::fill_n(tokens.begin() + (opcode.data() - line.data()), opcode.size(),
                kind == InstructionKind::other        ? Token::keyword
                : kind <= InstructionKind::squareRoot ? Token::type
                                                      : Token::parallel);
  }
  return tokens;
}

}  // namespace lockstep
