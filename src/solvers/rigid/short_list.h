#pragma once

#include <cstddef>

namespace welter {

/// A short list that needs no allocation. What does not fit is dropped, so add the most important first.
template <class T, std::size_t Capacity>
class ShortList {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the elements are to stay uninitialised.
    ShortList() {}

    void add(const T& value) {
        if (size_ < Capacity) values_[size_++] = value;
    }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t i) { return values_[i]; }
    const T& operator[](std::size_t i) const { return values_[i]; }
    T* begin() { return values_; }
    T* end() { return values_ + size_; }
    [[nodiscard]] const T* begin() const { return values_; }
    [[nodiscard]] const T* end() const { return values_ + size_; }

private:
    union {
        T values_[Capacity];
    };
    std::size_t size_ = 0;
};

}  // namespace welter
