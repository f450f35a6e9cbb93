/* Counts every Omaha case: first the hands from ranges, then the board, then the random hands.
 *
 * At most one suit can make a flush on a board. The other cards matter only by their faces, so
 * those of one face are alike: they form a pile. Boards and random hands are chosen by how many
 * cards they take from each pile, and each choice counts for all the ways to take them. */
#include "omaha.h"
#include "breakdown.h"
#include "omaha_showdown.h"
#include "parts.h"

/* Each card of the flush suit is a pile of its own, and those piles come first. A pile of the
 * other suits has a card with a face alone, which OMA counts towards no flush. */
struct piles {
    int count, suited;
    oma_slot cards[2 * 13];
    int sizes[2 * 13];
};

struct counter {
    struct matchup matchup;
    uint64_t *tally;
    double *weighted_tally;
    struct breakdown breakdown;
    /* Its depths are the hands from ranges, then the board, and then the random hands. */
    struct part part;
    int hand_depths[MOST_PLAYERS], board_depth;

    /* For the current hands from ranges. */
    oma_slot holes[MOST_PLAYERS][PET_HOLE_CARDS];
    int picks[MOST_PLAYERS]; /* each hand's index in its range */
    double weight;
    oma_value highs[MOST_PLAYERS];
    splits cases[MOST_PLAYERS];
    struct piles piles;
    oma_slot board_cards[FULL_BOARD];
    struct board board;

    /* By OMA's number for a board's faces, how many boards with them allow a flush. */
    uint16_t flush_boards[OMA_MULTISETS];
};

/* `suit` is the set of all cards of the flush suit, or empty if there is none. */
static struct piles piles_of(uint64_t deck, uint64_t suit) {
    struct piles piles;
    piles.count = piles.suited = list_cards(deck & suit, piles.cards);
    for (int pile = 0; pile < piles.suited; pile++)
        piles.sizes[pile] = 1;
    for (int face = 0; face < 13; face++) {
        piles.cards[piles.count] = face;
        piles.sizes[piles.count] = card_count(deck & ~suit & ALL_TWOS << face);
        piles.count += piles.sizes[piles.count] > 0;
    }
    return piles;
}

/* A choice of cards in progress. Piles are taken from in order, so the next card comes from `pile`,
 * which has given `taken` cards so far, or from a later one. */
struct choice {
    int cards, pile, taken;
    uint64_t ways;
};

/* The choice with one more card. Its pile is not yet made smaller. */
OMA_INLINE struct choice take(struct choice choice, const struct piles *piles, int pile) {
    uint64_t ways = choice.ways * piles->sizes[pile];
    if (pile != choice.pile || !choice.taken)
        return (struct choice){choice.cards + 1, pile, 1, ways};
    return (struct choice){choice.cards + 1, pile, choice.taken + 1, ways / (choice.taken + 1)};
}

static void deal_hole(struct counter *counter, int player, struct choice choice,
                      const struct showdown *showdown);

/* Deals to the players with random hands, from this one on. */
OMA_INLINE void deal_random_hands(struct counter *counter, int player, uint64_t ways,
                                  struct showdown showdown) {
    int players = counter->matchup.players;
    while (player < players && counter->matchup.ranges[player].size)
        player++;
    if (player < players) {
        deal_hole(counter, player, (struct choice){.ways = ways}, &showdown);
        return;
    }
    add_showdown(counter->cases, players, showdown, ways);
    for (player = 0; counter->breakdown.by == BY_CATEGORY && player < players; player++)
        add_to_category(counter->breakdown, player, oma_rank(counter->highs[player]) - rHighCard,
                        counter->weight * ways);
}

OMA_INLINE struct showdown play_hand(struct counter *counter, struct showdown before, int player) {
    struct values values = values_of(counter->board, counter->holes[player]);
    counter->highs[player] = values.high;
    return show_hand(before, player, values);
}

static void deal_hole(struct counter *counter, int player, struct choice choice,
                      const struct showdown *showdown) {
    struct piles *piles = &counter->piles;
    for (int pile = choice.pile; pile < piles->count; pile++) {
        if (!piles->sizes[pile])
            continue;
        struct choice next = take(choice, piles, pile);
        counter->holes[player][choice.cards] = piles->cards[pile];
        piles->sizes[pile]--;
        if (next.cards < PET_HOLE_CARDS) {
            deal_hole(counter, player, next, showdown);
        } else if (is_in_part(&counter->part, counter->hand_depths[player])) {
            deal_random_hands(counter, player + 1, next.ways,
                              play_hand(counter, *showdown, player));
        }
        piles->sizes[pile]++;
    }
}

/* The boards that allow a flush must come first. Those that allow none are then what is left. */
static void play_board(struct counter *counter, uint64_t ways) {
    struct board board = counter->board = board_of(counter->board_cards);
    uint16_t *flush_boards = &counter->flush_boards[board.high[OMA_MULTISET]];
    if (board.high[OMA_FLUSH_PART]) {
        *flush_boards += ways;
    } else {
        ways -= *flush_boards;
        *flush_boards = 0;
        if (!ways)
            return;
    }
    if (!is_in_part(&counter->part, counter->board_depth))
        return;
    struct showdown showdown = {0};
    for (int player = 0; player < counter->matchup.players; player++)
        if (counter->matchup.ranges[player].size)
            showdown = play_hand(counter, showdown, player);
    deal_random_hands(counter, 0, ways, showdown);
}

/* At least `suited` more of the board's cards must be of the flush suit. */
static void deal_board(struct counter *counter, struct choice choice, int suited) {
    if (choice.cards == FULL_BOARD) {
        play_board(counter, choice.ways);
        return;
    }
    struct piles *piles = &counter->piles;
    for (int pile = choice.pile; pile < (suited > 0 ? piles->suited : piles->count); pile++) {
        if (!piles->sizes[pile])
            continue;
        struct choice next = take(choice, piles, pile);
        counter->board_cards[choice.cards] = piles->cards[pile];
        piles->sizes[pile]--;
        deal_board(counter, next, suited - 1);
        piles->sizes[pile]++;
    }
}

/* Deals the boards that allow a flush in `suit`, or those that allow none if it is empty. */
static void deal_boards(struct counter *counter, uint64_t deck, uint64_t suit) {
    uint64_t board = counter->matchup.board;
    int suited = list_cards(board & suit, counter->board_cards), known = suited;
    for (uint64_t rest = board & ~suit; rest; rest &= rest - 1)
        counter->board_cards[known++] = petcard_value(lowest_card(rest));
    int missing = suit ? 3 - suited : 0;
    if (known + missing > FULL_BOARD)
        return;
    counter->piles = piles_of(deck, suit);
    deal_board(counter, (struct choice){.cards = known, .ways = 1}, missing);
}

static void count_deal(struct counter *counter, uint64_t deck, double weight) {
    counter->weight = weight;
    for (int suit = 0; suit < 4; suit++)
        deal_boards(counter, deck, ALL_CLUBS << 13 * suit);
    deal_boards(counter, deck, 0);

    int players = counter->matchup.players;
    for (int player = 0; player < players; player++)
        for (int high = 0; high <= players; high++)
            for (int low = 0; low <= players; low++) {
                uint64_t *cases = &counter->cases[player][high][low];
                int place = (player * (MOST_PLAYERS + 1) + high) * (MOST_PLAYERS + 1) + low;
                counter->tally[place] += *cases;
                counter->weighted_tally[place] += weight * *cases;
                if (*cases && counter->breakdown.by == BY_COMBO) {
                    double share = (high ? 0.5 / high : 0) + (low ? 0.5 / low : 0);
                    add_to_combo(counter->breakdown, player, counter->picks[player],
                                 weight * *cases, weight * *cases * share);
                }
                *cases = 0;
            }
}

/* Deals to the players with ranges, from this one on. */
static void deal_ranges(struct counter *counter, int player, uint64_t deck, double weight) {
    if (player == counter->matchup.players) {
        count_deal(counter, deck, weight);
        return;
    }
    struct range range = counter->matchup.ranges[player];
    if (!range.size)
        deal_ranges(counter, player + 1, deck, weight);
    for (int i = 0; i < range.size; i++) {
        if (range.hands[i] & ~deck || !is_in_part(&counter->part, counter->hand_depths[player]))
            continue;
        list_cards(range.hands[i], counter->holes[player]);
        counter->picks[player] = i;
        deal_ranges(counter, player + 1, deck & ~range.hands[i], weight * range.weights[i]);
    }
}

static void choose_part(struct counter *counter, int64_t part, int64_t parts) {
    /* About how many choices of piles there are: by the board's known cards, and for a hand. */
    static const double boards[FULL_BOARD + 1] = {100000, 15000, 2000, 200, 20, 1};
    static const double random_hands = 2000;
    const struct matchup *matchup = &counter->matchup;
    double branches[MOST_PLAYERS + 1];
    int depth = 0;
    for (int player = 0; player < matchup->players; player++)
        if (matchup->ranges[player].size)
            branches[counter->hand_depths[player] = depth++] = matchup->ranges[player].size;
    branches[counter->board_depth = depth++] = boards[card_count(matchup->board)];
    for (int player = 0; player < matchup->players; player++)
        if (!matchup->ranges[player].size)
            branches[counter->hand_depths[player] = depth++] = random_hands;
    /* Every part would list all the boards, and without random hands that is most of the work. */
    int depths = counter->board_depth == matchup->players ? depth - 1 : depth;
    counter->part = part_of(part, parts, branches, depths);
}

void omaha_count(int players, const int *sizes, const uint64_t *hands, const double *weights,
                 uint64_t board, uint64_t dead, int64_t part, int64_t parts, uint64_t *tally,
                 double *weighted_tally, int by, const int64_t *starts, double *sums) {
    struct counter counter = {.matchup = matchup_of(players, sizes, hands, weights, board, dead),
                              .tally = tally,
                              .weighted_tally = weighted_tally,
                              .breakdown = {by, starts, sums}};
    choose_part(&counter, part, parts);
    if (has_enough_cards(&counter.matchup))
        deal_ranges(&counter, 0, counter.matchup.deck, 1);
}
