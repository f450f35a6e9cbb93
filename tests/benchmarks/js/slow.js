// Tries the 21 sets of five cards, with new arrays for each.
const CATEGORIES = { 11111: 0, 22111: 1, 22221: 2, 33311: 3, 33322: 6, 44441: 7 };

function scoreFive(cards) {
  let faces = cards.map((card) => "23456789TJQKA".indexOf(card[0]));
  const copies = (face) => faces.filter((other) => other === face).length;
  faces = [...faces].sort((a, b) => copies(b) - copies(a) || b - a);
  if (faces.join() === "12,3,2,1,0") faces = [3, 2, 1, 0, -1];
  let category = CATEGORIES[faces.map(copies).join("")];
  if (category === 0 && faces[0] - faces[4] === 4) category = 4;
  if (cards.every((card) => card[1] === cards[0][1])) category = category ? 8 : 5;
  return faces.reduce((value, face) => 16 * value + face, category);
}

const without = (cards, place) => cards.filter((_, other) => other !== place);

exports.score = (cards) => {
  const values = [];
  for (let i = 0; i < 7; i++) {
    for (let j = 0; j < i; j++) values.push(scoreFive(without(without(cards, i), j)));
  }
  return Math.max(...values);
};
