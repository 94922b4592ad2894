#include "view/page.h"

#include "core/embed.h"

WELTER_EMBED(welter_page_html, WELTER_PAGE_FOLDER "/index.html");
WELTER_EMBED(welter_page_style, WELTER_PAGE_FOLDER "/style.css");
WELTER_EMBED(welter_page_script, WELTER_PAGE_FOLDER "/main.js");
WELTER_EMBED(welter_page_player, WELTER_PAGE_FOLDER "/player.wasm");

namespace welter::view {

std::array<PageFile, 4> page_files() {
    return {{{"/", "text/html; charset=utf-8", {welter_page_html, welter_page_html_end}},
             {"/style.css", "text/css; charset=utf-8", {welter_page_style, welter_page_style_end}},
             {"/main.js", "text/javascript; charset=utf-8", {welter_page_script, welter_page_script_end}},
             {"/player.wasm", "application/wasm", {welter_page_player, welter_page_player_end}}}};
}

}  // namespace welter::view
