#pragma once

#include <stdexcept>

namespace welter::baking {

/// What is wrong with an object, as the rest of a sentence that starts with its path, and how to mend it.
class Unbakeable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace welter::baking
