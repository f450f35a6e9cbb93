// It takes the game's name and a whole table, and gives a result for each player.
import { rankHands } from "@xpressit/winning-poker-hand-rank";

export const rank = (hole, board) => rankHands("texas", board, [hole])[0].rank;
