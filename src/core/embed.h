#pragma once

/// The assembler copies the file at `path` into the program, between the symbols NAME and NAME_end. The build must
/// compile the source alone, and again whenever that file changes.
#define WELTER_EMBED(name, path)                                                                \
    asm(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n.popsection"); \
    extern "C" [[gnu::visibility("hidden")]] const char name[], name##_end[]  // NOLINT(bugprone-macro-parentheses)
