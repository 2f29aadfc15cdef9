<?php
// seed.php TARGET FOLDER: fills FOLDER/seeds and FOLDER/words, a dictionary, from the project's tests.

// For each target, the tests that concern it.
const SUBJECTS = [
    'source' => '/^--FILE--$/m',
    'json' => '/json_decode/',
    'unserialize' => '/serialize\(/',
    'printf' => '/printf\(|sscanf\(/',
    'pack' => '/pack\(/',
    'date' => '/strtotime|DateTime|DateInterval/',
    'multipart' => '/MultipartReader/',
    'websocket' => '/FrameReader/',
    'http' => '/MessageParser/',
    'debug' => '/^threads$/m',
];

/** @return iterable<string> */
function tests_in(string $folder): iterable {
    foreach (glob("$folder/{*.phpt,*_test.cpp}", GLOB_BRACE) as $path) yield file_get_contents($path);
    foreach (glob("$folder/*", GLOB_ONLYDIR) as $inner) yield from tests_in($inner);
}

/** @return list<string> */
function literals_of(string $script): array {
    $literals = [];
    foreach (token_get_all($script) as $token) {
        if ($token[0] === T_CONSTANT_ENCAPSED_STRING) $literals[] = eval("return $token[1];");
    }
    return $literals;
}

/** @return iterable<string> */
function seeds_of(string $target, string $test): iterable {
    if ($target === 'debug') return yield from explode("\n\n", $test);
    if (!str_starts_with($test, '--TEST--')) {
        // C++ joins literals that stand side by side.
        preg_match_all('/"((?:[^"\\\\\n]|\\\\.|"\s+")*+)"/', $test, $found);
        foreach ($found[1] as $literal) yield stripcslashes(preg_replace('/"\s+"/', '', $literal));
        return;
    }
    [, $script, $expected] = preg_split('/^--(FILE|EXPECTF?)--\n/m', $test);
    if ($target === 'source') {
        // The last byte chooses the mode: these run without stress, interpreted and compiled.
        yield $script . (crc32($script) & 1 ? "\n" : "\t");
        return;
    }
    $previous = '';
    foreach ([...literals_of($script), ...explode("\n", $expected)] as $text) {
        yield $text;
        if (in_array($target, ['printf', 'pack', 'date'])) yield "$previous\n$text";
        $previous = $text;
    }
}

[, $target, $folder] = $argv;
$subject = SUBJECTS[$target] ?? exit("There is no target $target.\n");
is_dir("$folder/seeds") || mkdir("$folder/seeds", recursive: true);
$words = $target === 'unserialize' ? array_map(fn(string $name): string => strlen($name) . ":\"$name\"",
    [...get_declared_classes(), 'Typed', 'Waking', 'Custom', 'Nested', 'Suit:Hearts']) : [];
$tests = $target === 'debug' ? [file_get_contents(__DIR__ . '/debug_seeds.txt')] : tests_in(__DIR__ . '/../tests');
foreach ($tests as $test) {
    if (!preg_match($subject, $test)) continue;
    foreach (seeds_of($target, $test) as $seed) {
        file_put_contents("$folder/seeds/" . md5($seed), $seed);
        preg_match_all('/\w{3,40}/', $seed, $found);
        array_push($words, ...$found[0]);
    }
}
$words = [...array_unique($words), '2147483647', '4294967296', '9223372036854775807', '-9223372036854775808'];
$quote = fn(string $word): string => '"' . addcslashes($word, '"\\') . "\"\n";
file_put_contents("$folder/words", array_map($quote, array_filter($words, fn(string $word): bool => strlen($word) < 64)));
