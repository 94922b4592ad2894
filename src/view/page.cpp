#include "view/page.h"

// The assembler copies a file into the program, between the symbols NAME and NAME_end.
#define WELTER_EMBED(name, file)                                                                \
    asm(".pushsection .rodata\n" #name ":\n.incbin \"" WELTER_PAGE_FOLDER "/" file "\"\n" #name \
        "_end:\n"                                                                               \
        ".popsection");                                                                         \
    extern "C" [[gnu::visibility("hidden")]] const char name[], name##_end[]  // NOLINT(bugprone-macro-parentheses)

WELTER_EMBED(welter_page_html, "index.html");
WELTER_EMBED(welter_page_style, "style.css");
WELTER_EMBED(welter_page_script, "main.js");
WELTER_EMBED(welter_page_player, "player.wasm");

namespace welter::view {

std::array<PageFile, 4> page_files() {
    return {{{"/", "text/html; charset=utf-8", {welter_page_html, welter_page_html_end}},
             {"/style.css", "text/css; charset=utf-8", {welter_page_style, welter_page_style_end}},
             {"/main.js", "text/javascript; charset=utf-8", {welter_page_script, welter_page_script_end}},
             {"/player.wasm", "application/wasm", {welter_page_player, welter_page_player_end}}}};
}

}  // namespace welter::view
