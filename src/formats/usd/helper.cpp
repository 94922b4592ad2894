#include "formats/usd/helper.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <random>

#include "core/error.h"
#include "core/files.h"
#include "core/helper_program.h"
#include "core/text.h"

namespace welter::usd {
namespace {

/// As in python/welter_usd/wire.py.
constexpr int protocol_version = 1;
constexpr std::uint64_t largest_head = std::uint64_t(1) << 32;

/// A program that has ended its conversation. Starting one costs more than reading most files.
struct SpareHelper {
    std::mutex mutex;
    std::unique_ptr<ChildProcess> process;
    std::filesystem::path program;
    pid_t owner = 0;
};

SpareHelper& spare_helper() {
    static SpareHelper spare;
    return spare;
}

/// Replaces each array in `value` by its place in `arrays`.
void take_arrays(Message& value, std::vector<Message::binary_t>& arrays) {
    if (value.is_binary()) {
        arrays.push_back(std::move(value.get_binary()));
        value = {{"$array", arrays.size() - 1}};
    } else if (value.is_structured()) {
        for (Message& member : value) take_arrays(member, arrays);
    }
}

void put_arrays(Message& value, std::vector<Message::binary_t>& arrays) {
    if (value.is_object() && value.contains("$array")) {
        Message::binary_t& array = arrays.at(value["$array"].get<std::size_t>());
        const auto code = array.subtype();
        value = Message::binary(std::move(array), code);
    } else if (value.is_structured()) {
        for (Message& member : value) put_arrays(member, arrays);
    }
}

bool send_message(ChildProcess& process, Message body) {
    std::vector<Message::binary_t> arrays;
    take_arrays(body, arrays);
    Message head{{"body", std::move(body)}, {"arrays", Message::array()}};
    for (const auto& array : arrays) head["arrays"].push_back({array.subtype(), array.size()});
    std::string text = head.dump(-1, ' ', false, Message::error_handler_t::replace);
    const std::uint64_t size = text.size();
    text.insert(0, reinterpret_cast<const char*>(&size), sizeof(size));
    for (const auto& array : arrays) text.append(reinterpret_cast<const char*>(array.data()), array.size());
    return process.send(std::as_bytes(std::span(text)));
}

std::optional<Message> receive_message(ChildProcess& process, const std::function<void()>& while_waiting) {
    const auto fill = [&](auto span) { return process.receive(std::as_writable_bytes(span), while_waiting); };
    std::uint64_t size = 0;
    if (!fill(std::span(&size, 1)) || size > largest_head) return std::nullopt;
    std::string text(size, '\0');
    if (!fill(std::span(text))) return std::nullopt;
    Message head = Message::parse(text);
    std::vector<Message::binary_t> arrays;
    for (const Message& entry : head.at("arrays")) {
        arrays.emplace_back(std::vector<std::uint8_t>(entry.at(1).get<std::size_t>()), entry.at(0).get<std::uint8_t>());
        if (!fill(std::span(arrays.back()))) return std::nullopt;
    }
    put_arrays(head.at("body"), arrays);
    return std::move(head["body"]);
}

}  // namespace

Helper::Helper(std::filesystem::path file, Reporter& reporter)
    : file_(std::move(file)),
      absolute_(std::filesystem::absolute(file_)),
      program_(find_helper("welter-usd", "read or write " + file_.string())),
      owner_(getpid()) {
    const Message greeting{
        {"version", protocol_version},
        {"threads", tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)}};
    {
        SpareHelper& spare = spare_helper();
        const std::scoped_lock lock(spare.mutex);
        if (spare.program == program_ && spare.owner == owner_) process_ = std::move(spare.process);
    }
    // A spare one may have been killed meanwhile.
    constexpr std::uint64_t empty_message = 0;
    if (!process_ || !process_->send(std::as_bytes(std::span(&empty_message, 1)))) {
        process_ = std::make_unique<ChildProcess>(program_, std::vector<std::string>{});
    }
    ask("session.begin", greeting, reporter);
}

Helper::~Helper() {
    if (owner_ != getpid()) return;
    try {
        Reporter silent;
        ask("session.end", {}, silent);
        SpareHelper& spare = spare_helper();
        const std::scoped_lock lock(spare.mutex);
        spare.process = std::move(process_);
        spare.program = program_;
        spare.owner = owner_;
    } catch (const std::exception&) {
        process_.reset();
    }
    std::error_code ignored;
    if (!draft_.empty()) std::filesystem::remove_all(draft_.parent_path(), ignored);
}

Message Helper::exchange(Message request, Reporter& reporter) {
    const std::scoped_lock lock(mutex_);
    if (owner_ != getpid()) throw std::runtime_error(file_.string() + ": was opened before a fork; open it again");
    if (!process_) throw std::runtime_error(failure_);
    std::unique_ptr<ChildProcess> process = std::move(process_);
    failure_ = file_.string() + ": the work on it was interrupted; open it again";
    std::optional<Message> reply;
    if (send_message(*process, std::move(request))) {
        reply = receive_message(*process, [&] { reporter.progress("waiting for " + file_.filename().string(), 0, 1); });
    }
    if (!reply) {
        failure_ =
            fmt::format("{}: {} stopped ({}); it needs a Python with OpenUSD and NumPy, and a file that is whole",
                        file_.string(), program_.string(), process->cause_of_death());
        throw std::runtime_error(failure_);
    }
    process_ = std::move(process);
    return std::move(*reply);
}

Message Helper::ask(const std::string& verb, Message request, Reporter& reporter) {
    request["verb"] = verb;
    request["path"] = absolute_.string();
    Message reply = exchange(std::move(request), reporter);
    for (const Message& text : reply["warnings"]) reporter.warn(file_.string() + ": " + text.get<std::string>());
    for (const Message& text : reply["notes"]) reporter.note(file_.string() + ": " + text.get<std::string>());
    if (reply.contains("bad_input")) throw InputError({file_}, reply["bad_input"]);
    if (reply.contains("failure"))
        throw std::runtime_error(file_.string() + ": " + reply["failure"].get<std::string>());
    return std::move(reply["result"]);
}

std::filesystem::path Helper::draft() {
    if (!draft_.empty()) return draft_;
    const AtomicFile trial(file_);
    std::random_device random;
    const std::string folder = fmt::format(".welter-{:08x}{:08x}.partial", random(), random());
    draft_ = absolute_.parent_path() / folder / ("draft" + lower_case(file_.extension().string()));
    Reporter silent;
    ask("session.draft", {{"folder", draft_.parent_path().string()}}, silent);
    return draft_;
}

void Helper::commit() {
    const int descriptor = open(draft_.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_stored = descriptor >= 0 && fdatasync(descriptor) == 0;
    const int code = errno;
    if (descriptor >= 0) close(descriptor);
    if (!is_stored || rename(draft_.c_str(), absolute_.c_str()) != 0) {
        throw std::system_error(is_stored ? errno : code, std::generic_category(),
                                file_.string() + ": could not be written");
    }
}

}  // namespace welter::usd
