#include "OptionText.h"

#include <winnow/Fork.h>

#include <vtkDataObject.h>

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <regex>
#include <sstream>

namespace vtkwinnow
{
namespace
{

std::string Trimmed(const std::string& text)
{
  const char* spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

/// Nothing unless all of the word is one number.
template <typename T>
std::optional<T> Parse(const std::string& word)
{
  const char* end = word.data() + word.size();
  T number{};
  const auto [stop, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

template <typename T>
T Require(const std::string& word, const std::string& what, T ifBlank)
{
  const std::optional<T> number = word.empty() ? ifBlank : Parse<T>(word);
  if (!number)
  {
    throw winnow::InvalidInput("'" + word + "' is not a valid " + what);
  }
  return *number;
}

/// A whole number keeps all of its 64 bits.
long double RequireExact(const std::string& word, const std::string& what, double ifBlank)
{
  if (const auto whole = Parse<long long>(word))
  {
    return *whole;
  }
  const auto large = Parse<unsigned long long>(word);
  return large ? static_cast<long double>(*large) : Require(word, what, ifBlank);
}

std::vector<std::string> WordsOf(const std::string& text)
{
  std::istringstream words(text);
  return { std::istream_iterator<std::string>(words), {} };
}

/// Where spaces part the values, a comma inside one may well be a decimal or a thousands mark.
void RefuseAmbiguousCommas(const std::vector<std::string>& words)
{
  constexpr std::size_t longestNumber = 40;
  const auto compile = []
  { return std::regex(R"([+-]?(\d+,\d+([eE][+-]?\d+)?|\d{1,3}(,\d{3})+(\.\d+)?)[,;]?)"); };
  const std::regex& oneNumber = winnow::Once(compile);
  for (const std::string& word : words)
  {
    if (words.size() > 1 && word.size() <= longestNumber && word.find(',') < word.size() - 1 &&
      std::regex_match(word, oneNumber))
    {
      throw winnow::InvalidInput("the list of values is ambiguous: '" + word +
        "' may be one number or several; write decimals with a point, and a space after each "
        "comma");
    }
  }
}

int ParseAssociation(const std::string& text)
{
  if (text.empty())
  {
    return vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS;
  }
  if (strcasecmp(text.c_str(), "POINTS") == 0)
  {
    return vtkDataObject::FIELD_ASSOCIATION_POINTS;
  }
  if (strcasecmp(text.c_str(), "CELLS") == 0)
  {
    return vtkDataObject::FIELD_ASSOCIATION_CELLS;
  }
  throw winnow::InvalidInput("a criterion begins with POINTS or CELLS, not '" + text + "'");
}

}

std::vector<long double> ParseValues(std::string text)
{
  RefuseAmbiguousCommas(WordsOf(text));
  std::replace(text.begin(), text.end(), ',', ' ');
  std::vector<long double> values;
  for (const std::string& word : WordsOf(text))
  {
    values.push_back(RequireExact(word, "value for the list", 0));
  }
  return values;
}

std::optional<Criterion> ParseCriterion(const CriterionText& text)
{
  CriterionText trimmed;
  std::transform(text.begin(), text.end(), trimmed.begin(), Trimmed);
  if (trimmed == CriterionText{})
  {
    return std::nullopt;
  }
  // An array's name may begin or end with a space.
  const std::string& name = text[1];
  if (name.empty())
  {
    throw winnow::InvalidInput("a criterion has no array name: give it one, or clear its row");
  }
  return Criterion{ ArrayChoice::Named(ParseAssociation(trimmed[0]), name),
    Bounds{ RequireExact(trimmed[3], "lower bound for a criterion", -HUGE_VAL),
      RequireExact(trimmed[4], "upper bound for a criterion", HUGE_VAL) },
    Require(trimmed[2], "component for a criterion", 0) };
}

}
