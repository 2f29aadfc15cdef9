--TEST--
var_dump shows visibility, uninitialised properties, references, enums and cycles
--FILE--
<?php
enum Suit: string { case Hearts = 'H'; }
class Card { public int $rank; public $next; protected ?string $note; private $suit = Suit::Hearts; }
$card = new Card;
$card->next = $card;
$shared = -0.0;
var_dump([$card, 'shared' => &$shared, 1e100]);
--EXPECT--
array(3) {
  [0]=>
  object(Card)#2 (2) {
    ["rank"]=>
    uninitialized(int)
    ["next"]=>
    *RECURSION*
    ["note":protected]=>
    uninitialized(?string)
    ["suit":"Card":private]=>
    enum(Suit::Hearts)
  }
  ["shared"]=>
  &float(-0)
  [1]=>
  float(1.0E+100)
}
