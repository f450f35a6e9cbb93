"""A program that speaks the protocol, with one part replaced."""

import os

import testbed
from support import write

# BIT behind the protocol. `cards` is the hand that is being evaluated, and `value` is its value.
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "evaluators/BIT_eval.h"

#define RARE (cards[0] == 51 && cards[1] == 0)
static long values[1 << 21];
static size_t count;
static char *hands;

static void evaluate_all(void) {
    for (size_t n = 0; n < count; n++) {
        Card hand[BITHAND] = {0};
        int cards[7];
        for (int i = 0; i < 7; i++)
            BIT_addcard(hand, BIT_makecard(cards[i] = hands[7 * n + i] - 48));
        long value = BIT_evaluate(hand);
        $each_hand;
        values[n] = value;
    }
}

int main(void) {
    char *line = NULL;
    size_t size;
    BIT_init();
    puts($first_line);
    while (fflush(stdout), getline(&line, &size, stdin) > 0) {
        if (line[0] == 'h') {
            free(hands);
            hands = strdup(line + strlen("hands 7 "));
            count = strlen(hands) / 7;
            $on_hands;
        } else if (line[0] == 'r') {
            $on_run;
        } else {
            $on_values;
            printf("values [");
            for (size_t n = 0; n < count; n++)
                printf(n ? ",%ld" : "%ld", values[n]);
        }
        puts(line[0] == 'v' ? "]" : "ok");
    }
    return $status;
}
"""
PARTS = {"first_line": '"testbed 1 Own 1.0"', "on_run": "evaluate_all()", "status": "0"}
PARTS |= dict.fromkeys(["each_hand", "on_hands", "on_values"], "")


def program(manifest="", **parts):
    text = PROGRAM
    for name, code in (PARTS | parts).items():
        text = text.replace(f"${name}", code)
    write("own/main.c", text)
    build = [
        *os.environ.get("CC", "cc").split(),
        "-O1",
        f"-I{testbed.C_SRC}",
        "main.c",
        "-o",
        "main",
    ]
    write("own/OWN.toml", f'language = "C"\nbuild = {build}\ncommand = ["./main"]\n{manifest}')
    write("own/netlify.toml", '[build]\ncommand = "make"')
    return "./own"
