#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <vector>

namespace welter {

/// An immutable list that is cheap to copy, so that samples share what does not change between them.
template <class T>
class Array {
public:
    Array() = default;
    Array(std::vector<T> values) : values_(std::make_shared<const std::vector<T>>(std::move(values))) {}
    Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}

    [[nodiscard]] const T* data() const { return values_ ? values_->data() : nullptr; }
    [[nodiscard]] std::size_t size() const { return values_ ? values_->size() : 0; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size(); }
    const T& operator[](std::size_t index) const { return (*values_)[index]; }
    [[nodiscard]] std::vector<T> copy() const { return {begin(), end()}; }

    /// Immediate for two copies of one array.
    friend bool operator==(const Array& a, const Array& b) {
        return a.values_ == b.values_ || std::ranges::equal(a, b);
    }

private:
    std::shared_ptr<const std::vector<T>> values_;
};

}  // namespace welter
