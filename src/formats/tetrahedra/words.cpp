#include "formats/tetrahedra/words.h"

#include <fmt/format.h>

#include <cstring>

namespace welter::tetrahedra {
namespace {

constexpr std::string_view cut_remedy = "copy or export it again";

/// The length of the separator at the start of some text. Pasted text brings no-break spaces.
std::size_t separator_length(std::string_view text) {
    if (static_cast<unsigned char>(text[0]) <= ' ' || text[0] == ';') return 1;
    if (text[0] == ',' && (text.size() == 1 || static_cast<unsigned char>(text[1]) <= ' ')) return 1;
    return text.starts_with("\xC2\xA0") ? 2 : 0;
}

}  // namespace

bool Words::seek(bool within_line) {
    while (at_ < text_.size()) {
        if (text_[at_] == '#') {
            at_ = std::min(text_.find('\n', at_), text_.size());
            continue;
        }
        const std::size_t length = separator_length(std::string_view(text_).substr(at_));
        if (length == 0) return true;
        if (text_[at_] == '\n' && within_line) return false;
        place_.line += int(text_[at_] == '\n');
        at_ += length;
    }
    return false;
}

std::string_view Words::peek() {
    seek(false);
    const std::string_view rest = std::string_view(text_).substr(at_);
    std::size_t size = 0;
    while (size < rest.size() && rest[size] != '#' && separator_length(rest.substr(size)) == 0) ++size;
    return rest.substr(0, size);
}

std::string_view Words::next() {
    const std::string_view word = peek();
    at_ += word.size();
    return word;
}

bool Words::is_at_line_end() { return !seek(true); }

void Words::skip_line() {
    at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
    place_.line += int(at_ < text_.size());
}

void Words::skip_past(std::string_view mark) {
    const std::string_view rest = std::string_view(text_).substr(at_);
    const auto lowered = [](unsigned char c) { return std::tolower(c); };
    const auto found = std::ranges::search(rest, mark, {}, lowered, lowered);
    if (found.empty()) fail(fmt::format("there is no {}, so the file seems cut short", mark), cut_remedy);
    place_.line += int(std::count(rest.begin(), found.begin(), '\n'));
    at_ += std::size_t(found.end() - rest.begin());
}

double Words::number(std::string_view what) {
    const std::string_view word = next();
    if (word.empty()) fail(fmt::format("the file ends where {} should be, and seems cut short", what), cut_remedy);
    const std::optional<double> value = numbers_.read(word, place_.line);
    if (!value && word.find(',') != std::string_view::npos)
        fail(fmt::format("{:?} has commas in it", word.substr(0, 40)), "part the numbers with spaces");
    if (!value || std::abs(*value) > 1e18)
        fail(fmt::format("{:?} stands where {} should be", word.substr(0, 40), what));
    return *value;
}

std::int64_t Words::whole(std::string_view what) {
    const double value = number(what);
    if (value != std::floor(value)) fail(fmt::format("{} stands where {} should be", value, what));
    return std::int64_t(value);
}

std::size_t Words::checked_count(std::int64_t count) const {
    if (count < 0) fail(fmt::format("{} is no count", count));
    if (std::size_t(count) > text_.size() - at_)
        fail(fmt::format("{} items should follow, and the file seems cut short", count), cut_remedy);
    return std::size_t(count);
}

void Words::read_raw(void* into, std::size_t size) {
    if (size > text_.size() - at_) fail("the file ends among its binary data, and seems cut short", cut_remedy);
    std::memcpy(into, &text_[at_], size);
    at_ += size;
}

void Words::fail(const std::string& what, std::string_view remedy) const {
    throw InputError(place_, fmt::format("{}; {}", what, remedy));
}

void Lists::add_node(std::int64_t number, const Vec3d& place, const Words& words) {
    if (!(length(place) < 1e18)) words.fail(fmt::format("node {} has no finite place", number));
    if (!numbers.emplace(number, std::uint32_t(nodes.size())).second)
        words.fail(fmt::format("there are two nodes numbered {}", number));
    nodes.push_back(place);
}

std::uint32_t Lists::node(std::int64_t number, const Words& words) const {
    const auto found = numbers.find(number);
    if (found == numbers.end())
        words.fail(
            fmt::format("a tetrahedron uses node {}, which is not among the {} before it", number, nodes.size()));
    return found->second;
}

}  // namespace welter::tetrahedra
