#include "farm/job.h"
#include "farm/message.h"
#include "formats/usd/wire.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

/// Hands out the bytes as a pipe would.
std::function<bool(std::span<std::byte>)> pipe_of(std::span<const std::byte> rest) {
    return [rest](std::span<std::byte> wanted) mutable {
        if (wanted.size() > rest.size()) return false;
        std::ranges::copy(rest.first(wanted.size()), wanted.begin());
        rest = rest.subspan(wanted.size());
        return true;
    };
}

/// The input is a message's kind and its body. It is also tried as a whole message.
void read_farm_message(std::string_view input) {
    std::ignore = farm::Message::read(pipe_of(bytes_in(input)));
    if (input.empty()) return;
    const std::span<const std::byte> body = bytes_in(input).subspan(1);
    const auto expect_stable = [&](const auto& read) {
        const Bytes written = farm::bytes_of(read(body));
        expect(farm::bytes_of(read(written)) == written, "what is written is read back");
    };
    if (input[0] == char(farm::Message::Kind::done)) {
        expect_stable(farm::read_outcome);
    } else {
        expect_stable(farm::read_job);
    }
}

std::vector<std::string> farm_seeds() {
    const farm::Job job{"shot.toml", {.set = {"fps=30"}, .frames = FrameRange{1, 9}, .layers = {"army"}}, "army"};
    farm::Outcome outcome{.warnings = {"one", "two"}};
    outcome.reuse.stale.push_back({"captain"});
    return {char(farm::Message::Kind::layer) + text_in(farm::bytes_of(job)),
            char(farm::Message::Kind::done) + text_in(farm::bytes_of(outcome)),
            text_in(farm::Message{.body = farm::bytes_of(job)}.bytes())};
}

/// The input is a head and its arrays with a line break between, so that the head's length is right as it changes.
void read_usd_message(std::string_view input) {
    std::ignore = usd::read_message(pipe_of(bytes_in(input)));
    const std::size_t end = std::min(input.find('\n'), input.size());
    ByteWriter out;
    out.put_list(input.substr(0, end));
    out.append(bytes_in(input).subspan(std::min(end + 1, input.size())));
    if (const std::optional<usd::Message> message = usd::read_message(pipe_of(out.bytes())))
        expect(usd::read_message(pipe_of(usd::bytes_of(*message))) == message, "what is written is read back");
}

std::vector<std::string> usd_seeds() {
    return {R"({"body": {"result": [{"$array": 1}, {"a": {"$array": 0}}, 1.5]}, "arrays": [[102, 4], [66, 2]]})"
            "\nabcdef"};
}

}  // namespace

std::vector<Target> message_targets() {
    return {{"farm", "", read_farm_message, farm_seeds},
            {"usd", "src/formats/usd/wire.cpp", read_usd_message, usd_seeds}};
}

}  // namespace welter::fuzz
