#include "store/marks.h"

#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"
#include "store/file_header.h"

namespace welter {
namespace {

constexpr std::string_view mark_extension = ".mark";

std::filesystem::path path_of(const Store& store, const Mark& mark) {
    std::string name = "pin-" + hash_of(mark.text).text();
    if (mark.kind == Mark::Kind::keep) name = "keep-" + std::to_string(mark.takes.at(0));
    if (mark.kind == Mark::Kind::name) name = "name-" + lower_case(mark.text);
    return store.take_folder() / name.append(mark_extension);
}

}  // namespace

std::vector<Mark> read_marks(const Store& store) {
    std::vector<Mark> marks;
    for (const std::filesystem::path& path : files_in(store.take_folder(), mark_extension)) {
        const std::string remedy = "delete it, and keep its take again";
        const Bytes body = read_checked_file(path, mark_header, remedy).second;
        ByteReader in(body, {path});
        const Mark& mark = marks.emplace_back(Mark{in.get<Mark::Kind>(), in.get_string(), in.get_list<int>()});
        if (mark.kind > Mark::Kind::pin || (mark.kind != Mark::Kind::pin && mark.takes.size() != 1))
            throw InputError({path}, "is damaged; " + remedy);
    }
    return marks;
}

void write_mark(const Store& store, const Mark& mark) {
    ByteWriter out;
    out.put(mark.kind);
    out.put_list(mark.text);
    out.put_list(mark.takes);
    AtomicFile file(path_of(store, mark));
    file.write(checked_file(mark_header, out.bytes()));
    file.commit();
}

void remove_mark(const Store& store, const Mark& mark) { std::filesystem::remove(path_of(store, mark)); }

std::optional<int> named_take(const std::vector<Mark>& marks, std::string_view name) {
    for (const Mark& mark : marks) {
        if (mark.kind == Mark::Kind::name && lower_case(mark.text) == lower_case(name)) return mark.takes.at(0);
    }
    return std::nullopt;
}

}  // namespace welter
