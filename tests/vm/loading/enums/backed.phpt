--TEST--
Backed cases are found by value, and compared by identity
--FILE--
<?php
enum Suit: string {
    case Hearts = 'h';
    case Spades = 's';
    const Wild = self::Spades;
    function colour() { return match ($this) { self::Hearts => 'red', self::Spades => 'black' }; }
}
$counts = ['red' => 0, 'black' => 0];
for ($i = 0; $i < 900; $i++) $counts[(Suit::tryFrom('hsx'[$i % 3]) ?? Suit::Wild)->colour()]++;
echo json_encode([$counts, Suit::cases(), unserialize(serialize(Suit::Hearts)) === Suit::Hearts]), "\n";
try { Suit::from('x'); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
[{"red":300,"black":600},["h","s"],true]
"x" is not a valid backing value for enum Suit
