// pokersolver compares only the objects that it has made of the hands.
import pokersolver from "pokersolver";

const { Hand } = pokersolver;

export function winners(hands) {
  const solved = hands.map((cards) => Hand.solve(cards));
  return Hand.winners(solved).map((hand) => solved.indexOf(hand));
}
