--TEST--
A call that meets many classes finds each one's method, as its scope may see it
--FILE--
<?php
abstract class Base {
    private function own(): string { return 'base'; }
    abstract protected function part(int $n, Base $other): string;
    public function run(Base $other): string { return $this->own() . $this->part(1, $other); }
    public static function ask(object $any): string { return $any->own(); }
}
$objects = $strangers = [];
for ($i = 0; $i < 40; $i++) {
    $visibility = $i % 2 ? 'public' : 'protected';
    $objects[] = eval("return new class extends Base {
        public function own(): string { return 'own$i'; }
        $visibility function part(int \$n, Base \$other): string { \$local = $i; return (string) (\$local + \$n); }
    };");
    $visibility = ['public', 'public', 'public', 'private', 'protected'][$i % 5];
    $parameters = ['$x', 'int $x', 'string $x', '$x, $y = 2', '...$x', '&$x', ''][$i % 7];
    $strangers[] = eval("return new class { $visibility function OWN($parameters): string { return '$i:' . json_encode(func_get_args()); } };");
}
for ($round = 0; $round < 3; $round++) {
    $text = '';
    foreach ($objects as $object) $text .= $object->run($objects[0]) . $object->own() . Base::ask($object) . ' ';
    foreach ([...$strangers, ...$objects] as $object) {
        try {
            $text .= $object->own($round) . $object->own($objects[0] ? $round : 0);
        } catch (Error $e) {
            $text .= substr($e->getMessage(), 0, 22);
        }
    }
    echo md5($text), ' ', substr($text, 0, 40), "\n";
}
--EXPECT--
852593f768c286680c61804a12bfff3d base1own0base base2own1base base3own2bas
602ca4b09d3ec5c83103cb5a78cf31bb base1own0base base2own1base base3own2bas
2725069ec59c9df9bc2e40e451f429db base1own0base base2own1base base3own2bas
