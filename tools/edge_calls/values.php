<?php
// The values to call with, as source text. Those that are not plain PHP come from stage.php.

// Splits at line ends and at " | ".
function choices(string $text): array { return preg_split('/ \| |\n/', $text); }

// By type: those that get a call past its checks, and those that try them.
function ordinary_values(): array
{
    return array_map(choices(...), [
        'null' => 'null',
        'bool' => 'true | false',
        'int' => '0 | 1 | 1 | 2 | 2 | 3 | 4 | 5 | 8 | 10 | 16 | -1 | -2',
        'float' => '0.0 | 0.001 | 0.5 | 1.0 | 2.5 | -1.5 | 1234.5678',
        'string' => <<<'PHP'
            'a' | 'b' | 'o' | ',' | 'abc' | 'Hello, World' | fresh('foo bar') | '12' | '1.5' | ' a b ' | 'é😀Ωx' | "one\r\ntwo\n"
            'a,b,"c""d",' | 'a[]=1&b[c]=2&d.e=%20+' | '<a href="x">&amp;&#233;\'</a>' | 'ff00' | 'YWJj' | '1.0.0-rc1'
            PHP,
        'array' => <<<'PHP'
            [1, 2, 3] | [3, 1, 2, 1] | ['b', 'a', 'C', 'a10', 'a9'] | ['a' => 1, 'b' => 2] | [fresh('x'), fresh('y')]
            [3, 'a', 1.5, null, true, '3'] | [[1, 2], [3, [4]]] | [['id' => 1, 'a' => 'x'], ['id' => 2, 'a' => 'y']]
            [new Sly(), new Sly(), fresh('z')] | references(fresh('p'), new Sly(), [fresh('q')], 2) | range(40, 1)
            PHP,
        'callable' => <<<'PHP'
            fn (...$a) => mischief(1) | fn (...$a) => mischief(true) | fn (...$a) => mischief($a[0] ?? null) | new Sly()
            fn ($a = 0, $b = 0) => mischief($a <=> $b) | fn (...$a) => mischief(fresh('r')) | fn (...$a) => mischief()
            PHP,
        'resource' => <<<'PHP'
            memory("one,two\nthree\n") | memory('') | memory('abc', 'php://temp/maxmemory:2') | stream_context_create()
            PHP,
    ]);
}

function edge_values(): array
{
    return array_map(choices(...), [
        'null' => 'null',
        'bool' => 'true | false',
        'int' => <<<'PHP'
            0 | -1 | -7 | -100 | 7 | 32 | 36 | 37 | 63 | 64 | 128 | 255 | 256 | 512 | 1024 | 4096 | 65536 | 1000000 | -1000000
            100000000 | 2147483647 | 2147483648 | -2147483648 | -2147483649 | 4294967296 | 1 << 53 | 1 << 60 | 1 << 62
            PHP_INT_MAX | PHP_INT_MAX | PHP_INT_MAX - 1 | PHP_INT_MIN | PHP_INT_MIN | PHP_INT_MIN + 1
            PHP,
        'float' => <<<'PHP'
            -0.0 | 5e-324 | 1e-10 | 0.49999999999999994 | 1e15 | -1e15 | 9223372036854775808.0 | 1e100 | PHP_FLOAT_MAX
            -PHP_FLOAT_MAX | NAN | INF | -INF
            PHP,
        'string' => <<<'PHP'
            '' | '' | ' ' | "\0" | "a\0b" | "\xff\xfe" | "a\xf0\x9f" | '0' | '-1' | '-0' | '1e1000' | '9223372036854775808' | ' 1' | '1x'
            '%' | '\\' | 'a..z' | 'z..a' | '..' | '&#x110000;&#0;&' | '<?php <!-- <a' | '"' | new Sly() | new Dying()
            huge('a') | huge('a') . 'b' | huge('ab ') | huge('9') | huge(' ') | huge("\n") | huge("\xff") | huge('é') | huge('(')
            huge('[') | huge('<') | huge('&') | huge('%s') | huge('a[') | huge('a=1&') | huge('../') | huge('1.') | huge('\\')
            str_repeat('a', 3000) | str_repeat('ab', 30000)
            PHP,
        'array' => <<<'PHP'
            [] | [] | [[]] | [null] | [''] | ['' => ''] | [NAN, INF, -INF, -0.0, NAN] | [PHP_INT_MAX, PHP_INT_MAX, PHP_INT_MIN]
            [PHP_INT_MAX => 1] | [-5 => 'a', PHP_INT_MIN => 'b'] | ["a\0b" => 1, "\0" => 2, 'this' => 3, 'GLOBALS' => 4] | holes()
            recursive() | [recursive(), recursive()] | [circular(), circular()] | deep() | [deep(), deep()] | doubling()
            [doubling(), doubling()] | range(1, 100000) | array_fill(0, 100000, 'a') | twins(huge('a'))
            twins(huge('9')) | twins([huge('a') => huge('b')])
            array_fill(0, 20000, range(1, 20000)) | [huge('a') => huge('b')] | [memory(''), closed()] | [Suit::Hearts, new Plain()]
            [new Dying(), new Dying(), 1] | references(new Dying(), new Dying()) | references(a: new Sly(), b: [1], c: fresh('c'))
            ['timeout' => NAN, 'flags' => -1, 'cost' => PHP_INT_MAX, 'seed' => new Sly(), 'options' => new Sly(), 'max_depth' => -1]
            ['options' => ['min_range' => 2, 'default' => new Dying(), 'regexp' => '/a/'], 'allowed_classes' => [new Sly()]]
            PHP,
        'callable' => <<<'PHP'
            'strcmp' | 'max' | 'extract' | 'Missing::method' | 'Late::method' | [new Plain(), 'method'] | items(...) | fn () => mischief(NAN)
            function (&...$a) { foreach ($a as &$b) $b = null; return mischief(-1); } | fn () => mischief(new Dying())
            fn () => mischief(new Sly()) | fn () => mischief(recursive()) | fn () => mischief(huge('a')) | fn () => (S::$call)()
            PHP,
        'resource' => <<<'PHP'
            closed() | memory(huge('a')) | memory(huge('"')) | fopen('php://output', 'w') | fopen('data:,abc', 'r') | STDIN
            PHP,
    ]);
}

// By a pattern for the parameter's name. No name, path or address here leads to anything that exists.
function named_values(): array
{
    return array_map(choices(...), [
        '^(pattern|regex)$' => <<<'PHP'
            '/a/' | '/(?<n>.)(x)?/u' | '//' | '/\b|$/m' | '/(a*)*b/' | '/^(?:a|ab)*$/' | '/(?R)/' | '/(?=.\K)/' | '/(/' | '*'
            ['/a/', '/./'] | ['/a/' => fn () => mischief('x'), '/./' => new Sly()]
            PHP,
        '^replacement$' => <<<'PHP'
            '$0$0' | '\\1${2}$99' | ['x', new Sly()]
            PHP,
        '^format$' => <<<'PHP'
            '%s %d' | '%05.2f|%-8s|%x' | '%2$s %1$e' | '%*d' | '%.*g' | "%'*10c%b%u" | '%2147483646d' | '%.100f' | '%0$s' | '%[a-c]%n'
            'Y-m-d H:i:s.u e' | 'D, jS F o W z t L N' | 'U' | '!d/m/y+' | 'c r T P B I' | '%R %y %m %d %a %H %I %S %f' | 'z' | 'y'
            'nvc*' | 'a3A*' | 'H*' | 'Z5x2X' | 'JPq' | 'deg' | '@100000000' | 'x2147483647' | 'Ca/nb' | 'X9'
            PHP,
        '^(datetime|modifier)$' => <<<'PHP'
            '2020-02-29 12:34:56.5' | '2021-03-28 02:30 Europe/Paris' | '@86400' | '@-9223372036854775808' | '0000-00-00'
            '2020-01-31 last day of next month' | '2020-01-01 +9999999999999 years' | '2020-01-01 +999999999999 weekdays' | '2020-W53-7'
            PHP,
        '^duration$' => "'P1Y2M3DT4H5M6S' | 'P2W' | 'PT0S' | 'P999999999999Y' | 'P0001-02-03T04:05:06' | 'P'",
        '^timezone' => "'UTC' | 'Europe/Paris' | 'america/new_york' | '+05:30' | '-99:59' | 'CEST' | 'Europe/../UTC'",
        'encodings?$' => "'UTF-8' | 'UTF-8' | 'ISO-8859-1' | 'ASCII' | '8bit'",
        '^algo$' => "'md5' | 'sha256' | 'sha3-512' | 'crc32b' | 'xxh3' | 'fnv1a64' | '2y' | 'argon2id'",
        '^(hash|salt)$' => <<<'PHP'
            '$2y$04$' . str_repeat('a', 53) | '$2y$31$' . str_repeat('a', 53) | '$6$rounds=999999999$salt$' | '$1$salt$'
            '$argon2id$v=19$m=4000000,t=9999999,p=1$c2FsdHNhbHQ$c2FsdHNhbHQ'
            PHP,
        '^json$' => <<<'PHP'
            '{"a":[1,2.0,"\ud83d\ude00"],"":null}' | '[1e999,-0,12345678901234567890]' | '"\ud800"' | '{"\u0000a":1}' | huge('{"a":')
            PHP,
        '^data$' => <<<'PHP'
            serialize([new Sly(), new Plain(), recursive()]) | serialize(new ArrayObject([1])) | 'O:7:"Missing":0:{}' | 'a:999999999:{'
            huge('a:1:{i:0;') | 'x:i:0;a:1:{i:0;i:1;};m:a:0:{}' | 'i:0;:i:1;:O:3:"Sly":0:{}' | [0, [1, 2], []] | [[new Sly(), 1], []]
            ['date' => '2020-01-01 00:00:00.000000', 'timezone_type' => 3, 'timezone' => 'UTC'] | ['y' => PHP_INT_MAX, 'f' => NAN]
            PHP,
        '^(code|text)$' => <<<'PHP'
            '<?php echo "a $b[0] {$c}"; // x' | "<?php <<<A\n \$a\n A . 0x_1 /*" | '<?php ' . huge('"{$a[')
            PHP,
        '(?i)class$|^(interface|trait|enum|newScope)$' => <<<'PHP'
            'Plain' | 'Sly' | 'Suit' | 'stdClass' | 'ArrayIterator' | 'Closure' | 'Generator' | 'Countable' | 'Missing' | 'Late' | '\\Plain'
            PHP,
        '(?i)^(name|method|property|function|constant|constant_name|objectOrMethod|column_key|index_key)$' => <<<'PHP'
            'id' | 'name' | 'hooked' | 'unset' | 'shared' | 'method' | 'ONE' | 'Hearts' | 'Plain::method' | 'Plain::ONE' | 'strlen'
            PHP,
        '^option$' => "'memory_limit' | 'max_execution_time' | 'precision' | 'error_log' | 'include_path' | 'pcre.backtrack_limit'",
        '^(filename|directory|path|from|to|target|link|destination|url)$' => <<<'PHP'
            'missing' | '/missing/a.txt' | 'file:///missing' | 'php://memory' | 'php://temp' | 'php://stdin' | 'php://fd/999'
            'data:text/plain;base64,YQ==' | '//u:p@127.0.0.1:0/a/../b?q#f'
            PHP,
        '^(address|addr|host|hostname|domain|domain_name|ip|server)$' => <<<'PHP'
            '127.0.0.1' | 'tcp://127.0.0.1:0' | 'udp://[::1]:0' | 'unix:///missing' | '::1'
            PHP,
        '^mode$' => "'r' | 'w+' | 'a' | 'x'",
        '^type$' => "'int' | 'array' | 'object' | 'string' | 'null' | 'float'",
        '^operator$' => "'<' | 'ge' | '=='",
        '^filter$' => '257 | 258 | 259 | 272 | 273 | 274 | 275 | 276 | 277 | 1024',
    ]);
}

// By class. A class that is not here is made by calling its constructor.
function objects(): array
{
    return array_map(choices(...), [
        'stdClass' => "new stdClass() | (object) ['a' => 1, 0 => [2]] | circular()",
        'Sly' => 'new Sly()',
        'Dying' => 'new Dying()',
        'Plain' => 'new Plain() | blank(Plain::class)',
        'Suit' => 'Suit::Hearts',
        'SlyIterator' => 'new SlyIterator() | new SlyIterator(0) | new SlyIterator(PHP_INT_MAX, 0) | new SlyIterator(1, PHP_INT_MAX)',
        'Generator' => 'items(3) | items(0) | started(items(3)) | items(PHP_INT_MAX)',
        'Closure' => 'fn (...$a) => mischief($a) | strlen(...) | new Plain()->method(...) | static fn () => mischief()',
        'Fiber' => 'new Fiber(mischief(...)) | parked()',
        'WeakReference' => 'WeakReference::create(new Sly())',
        'WeakMap' => "filled(new WeakMap(), 'offsetSet', [S::\$held[] = new Sly(), new Dying()])",
        'Exception' => "new Exception('message', 1, new Error())",
        'RoundingMode' => 'RoundingMode::HalfEven | RoundingMode::AwayFromZero | RoundingMode::NegativeInfinity',
        'PropertyHookType' => 'PropertyHookType::Get | PropertyHookType::Set',
        'HashContext' => "hash_init('md5') | hash_init('sha256', HASH_HMAC, 'key') | hash_init('xxh3')",
        'PhpToken' => "PhpToken::tokenize('<?php a')[1]",
        'DateTime' => "new DateTime('2021-03-28 01:30 Europe/Paris') | new DateTime('@0')->setTimestamp(PHP_INT_MAX)",
        'DateTimeImmutable' => "new DateTimeImmutable('2020-02-29 23:59:59.5 -03:30') | new DateTimeImmutable('-9999-01-01')",
        'DateTimeZone' => "new DateTimeZone('America/New_York') | new DateTimeZone('+05:30') | new DateTimeZone('CEST')",
        'DateInterval' => <<<'PHP'
            new DateInterval('P1M2DT3H') | new DateInterval('P999999999999Y') | DateInterval::createFromDateString('-3 weekdays')
            new DateTime('2020-03-31')->diff(new DateTime('2019-02-28'))
            PHP,
        'ArrayObject' => "new ArrayObject([3, 'a' => new Dying(), fresh('b')]) | new ArrayObject(new Plain())",
        'ArrayIterator' => "new ArrayIterator([3, 'a' => new Dying(), fresh('b')]) | new ArrayObject(new Sly())->getIterator()",
        'RecursiveArrayIterator' => 'new RecursiveArrayIterator([1, [2, [3]], [], 4]) | new RecursiveArrayIterator(recursive())',
        'InfiniteIterator' => 'new InfiniteIterator(new ArrayIterator([1, 2]))',
        'AppendIterator' => "filled(new AppendIterator(), 'append', [new SlyIterator()], [items(2)])",
        'MultipleIterator' => "filled(new MultipleIterator(), 'attachIterator', [new SlyIterator(), 'a'], [items(2), 'b'])",
        'SplDoublyLinkedList' => "filled(new SplDoublyLinkedList(), 'push', [new Dying()], [fresh('a')], [new Sly()])",
        'SplFixedArray' => "SplFixedArray::fromArray([new Dying(), fresh('a'), new Sly()])",
        'SplMinHeap' => "filled(new SplMinHeap(), 'insert', [new Sly()], [fresh('b')], [fresh('a')])",
        'SplPriorityQueue' => "filled(new SplPriorityQueue(), 'insert', [new Dying(), new Sly()], [1, 'b'], [2, 'a'])",
        'SplObjectStorage' => "filled(new SplObjectStorage(), 'offsetSet', [new Dying(), 1], [S::\$held[] = new Sly(), new Dying()])",
        'ReflectionClass' => "new ReflectionClass('Plain') | new ReflectionClass('ArrayObject') | new ReflectionClass('Generator')",
        'ReflectionEnum' => "new ReflectionEnum('Suit')",
        'ReflectionEnumBackedCase' => "new ReflectionEnumBackedCase('Suit', 'Hearts')",
        'ReflectionClassConstant' => "new ReflectionClassConstant('Plain', 'ONE')",
        'ReflectionMethod' => "new ReflectionMethod('Plain', 'method') | new ReflectionMethod('ArrayObject', 'count')",
        'ReflectionFunction' => "new ReflectionFunction('sort') | new ReflectionFunction(fn (\$a = new Sly()) => mischief())",
        'ReflectionParameter' => "new ReflectionParameter(['Plain', 'method'], 0) | new ReflectionParameter('round', 2)",
        'ReflectionProperty' => <<<'PHP'
            new ReflectionProperty('Plain', 'id') | new ReflectionProperty('Plain', 'hooked') | new ReflectionProperty('Plain', 'shared')
            new ReflectionProperty('Exception', 'trace') | new ReflectionProperty((object) ['a' => 1], 'a')
            PHP,
        'ReflectionAttribute' => "new ReflectionClass('Plain')->getAttributes()[1]",
        'ReflectionExtension' => "new ReflectionExtension('json')",
        'ReflectionNamedType' => "new ReflectionProperty('Plain', 'id')->getType()",
        'ReflectionUnionType' => "new ReflectionParameter(['Plain', 'method'], 1)->getType()",
        'ReflectionIntersectionType' => "new ReflectionParameter(['Plain', 'method'], 1)->getType()->getTypes()[0]",
        'InternalIterator' => "SplFixedArray::fromArray([1, 2])->getIterator()",
        'Minphp\Task' => '(S::$held[] = new Minphp\Scheduler())->spawn(items(3))',
        'Minphp\Scheduler' => "filled(new Minphp\Scheduler(), 'spawn', [items(3)], [items(2)])",
        'MongoClient' => "new MongoClient('%2Fmissing.sock', ['connect' => false])",
        'MongoDB' => "new MongoClient('%2Fmissing.sock', ['connect' => false])->a",
        'MongoCollection' => "new MongoClient('%2Fmissing.sock', ['connect' => false])->a->b",
        'MongoCursor' => "new MongoClient('%2Fmissing.sock', ['connect' => false])->a->b->find(['a' => new Sly()])",
    ]);
}
