#pragma once

#include "core/reporter.h"

namespace welter::farm {

/// Does the jobs that come as messages on standard input, and answers on standard output, until that ends or ten
/// minutes pass with none. What `reporter` throws at progress ends it too.
void serve_jobs(Reporter& reporter);

}  // namespace welter::farm
