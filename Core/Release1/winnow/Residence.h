// A place where the device copy of some host data may live. The device cache is all of them
// together: it empties the least recently used, and destroying one drops its copy.
#pragma once

#include <winnow/Types.h>

#include <memory>

namespace winnow
{

class WINNOW_CORE_EXPORT Residence
{
public:
  enum class Term
  {
    /// Lets the passes of one run share an upload. Not charged to the cache budget.
    OneRun,
    /// Kept between runs. The owner destroys it when the host data changes.
    Kept
  };

  explicit Residence(Term term)
    : Lease(term)
  {
  }
  ~Residence();
  Residence(const Residence&) = delete;
  Residence& operator=(const Residence&) = delete;

  bool IsFilled() const;

private:
  friend struct ResidenceEntries;
  Term Lease;
};

}
