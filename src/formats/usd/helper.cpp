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
    if (process->send(bytes_of(std::move(request)))) {
        const auto while_waiting = [&] { reporter.progress("waiting for " + file_.filename().string(), 0, 1); };
        reply = read_message([&](std::span<std::byte> bytes) { return process->receive(bytes, while_waiting); });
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
