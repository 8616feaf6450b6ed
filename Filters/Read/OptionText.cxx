#include "OptionText.h"

#include <vtkDataObject.h>

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <sstream>

namespace vtkwinnow
{
namespace
{

/// Nothing unless all of the text, spaces apart, is one number.
template <typename T>
std::optional<T> Parse(const std::string& text)
{
  const char* begin = text.data() + std::min(text.find_first_not_of(" +"), text.size());
  const char* end = std::max(begin, text.data() + (text.find_last_not_of(' ') + 1));
  T number{};
  const auto [stop, error] = std::from_chars(begin, end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

template <typename T>
T Require(const std::string& text, const std::string& what, T ifBlank)
{
  const std::optional<T> number = text.empty() ? ifBlank : Parse<T>(text);
  if (!number)
  {
    throw winnow::InvalidInput("'" + text + "' is not a valid " + what);
  }
  return *number;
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
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream words(text);
  std::vector<long double> values;
  for (std::string word; words >> word;)
  {
    if (const auto whole = Parse<long long>(word))
    {
      values.push_back(*whole);
    }
    else if (const auto large = Parse<unsigned long long>(word))
    {
      values.push_back(*large);
    }
    else
    {
      values.push_back(Require(word, "value for the list", 0.0));
    }
  }
  return values;
}

Criterion ParseCriterion(const CriterionText& text)
{
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto& [association, name, component, lower, upper] = text;
  return { ArrayChoice::Named(ParseAssociation(association), name),
    winnow::Between{ Require(lower, "lower bound for a criterion", -infinity),
      Require(upper, "upper bound for a criterion", infinity) },
    Require(component, "component for a criterion", 0) };
}

}
