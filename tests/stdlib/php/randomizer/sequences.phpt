--TEST--
Each engine and each method of Randomizer gives PHP's sequence
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
use Random\Engine\{Mt19937, PcgOneseq128XslRr64, Secure, Xoshiro256StarStar};
use Random\{IntervalBoundary, Randomizer};

class Bytes implements Random\Engine {
    public function __construct(private string $bytes) {}
    public function generate(): string { return $this->bytes = substr(md5($this->bytes, true), 0, strlen($this->bytes)); }
}
$pcg = new PcgOneseq128XslRr64(7);
$pcg->jump(1000);
$xoshiro = new Xoshiro256StarStar(str_repeat('seed', 8));
$xoshiro->jump();
$xoshiro->jumpLong();
foreach ([new Mt19937(7), new Mt19937(7, 1), $pcg, $xoshiro, new Bytes('abc')] as $engine) {
    $random = unserialize(serialize(new Randomizer(clone $engine)));
    echo bin2hex($engine->generate()), ' ', md5(print_r($engine, true)), "\n";
    show(fn () => [$random->nextInt(), $random->nextFloat(), $random->getInt(-5, 5), $random->getInt(0, PHP_INT_MAX)]);
    show(fn () => [bin2hex($random->getBytes(5)), $random->getBytesFromString('abc', 5), $random->shuffleBytes('abcd')]);
    show(fn () => [$random->shuffleArray([1, 2, 3]), $random->pickArrayKeys(range(0, 9), 3), $random->pickArrayKeys([1, 2], 1)]);
    show(fn () => array_map(fn ($ends) => $random->getFloat(-3, 1.5, $ends), IntervalBoundary::cases()));
}
show(fn () => [strlen((new Secure())->generate()), strlen((new Randomizer())->getBytes(9)), lcg_value() < 1]);
show(fn () => (new Randomizer(new Bytes('')))->nextInt());
show(fn () => (new Randomizer(new class implements Random\Engine {
    public function generate(): string { return "\xff"; }
}))->getInt(1, 3));
show(fn () => (new Randomizer())->getFloat(1, 1 + PHP_FLOAT_EPSILON, IntervalBoundary::OpenOpen));
show(fn () => $xoshiro->__unserialize([[], array_fill(0, 4, str_repeat('0', 16))]));
--EXPECT--
The MT_RAND_PHP variant of Mt19937 is deprecated
aff08813 7e0aa3fce1a441e6794637e9ede86f5a
[163870807,0.779918795737284,4,8821655376651589187]
["970335b967","abbcb","dabc"]
[[2,3,1],[0,2,6],[1]]
[-0.7479161686615159,-2.2697756408670133,-0.8302377112593682,-2.8494655743745088]
431a1fed df722bf21610dfef7f080155fa77e4a5
[1989119265,0.7799187958631998,2,5140364568073076736]
["3f3afb0497","cbaab","acdb"]
[[1,2,3],[0,2,8],[1]]
[-0.747916269683965,-2.7199328063938695,-0.8302370745792107,0.35871771420040943]
812f710a00651dbe d68b287a900a0c58ccd6792f3b50df6a
[6849608346190256064,0.8632690258876771,-1,3560438127800853298]
["2fe3a0af6a","acbaa","cdab"]
[[1,2,3],[2,3,5],[0]]
[-2.372426441515683,0.3123849060316952,1.3397527011992394,-2.181875777834071]
0bab95de1ca09042 1b0ad2e3441c332ec8497dd0769f2489
[2398254824501728645,0.3107454049947377,4,5575826322438979945]
["3b0aaefd86","cabaa","bcda"]
[[1,3,2],[2,4,5],[0]]
[1.1543111335798746,-1.1398712894649385,1.158336554032413,0.4582062971741223]
900150 797fb76885fc25d3faaf29f506cfe05a
[2621640,0.9748355463587873,-4,8337086365663652015]
["6d5bf1c96b","bcacb","cabd"]
[[3,2,1],[0,1,2],[0]]
[-2.682553690081303,-2.6411705751058046,-1.016693693938504,0.9175800984063196]
Function lcg_value() is deprecated since 8.4, use \Random\Randomizer::getFloat() instead
[8,9,true]
Random\BrokenRandomEngineError: A random engine must return a non-empty string
Random\BrokenRandomEngineError: Failed to generate an acceptable random number in 50 attempts
ValueError: The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)
Exception: Invalid serialization data for Random\Engine\Xoshiro256StarStar object
