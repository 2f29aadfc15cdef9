<?php
function show(mixed ...$values): void {
    echo implode(' ', array_map(fn ($value) => json_encode($value, JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION), $values)), "\n";
}

function attempt(Closure ...$steps): void {
    foreach ($steps as $step) {
        try {
            show($step());
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), "\n";
        }
    }
}

set_error_handler(function (int $level, string $message): void {
    echo "[$level] $message\n";
});

function planets(): PDO {
    $db = new PDO('sqlite::memory:');
    $db->exec("CREATE TABLE planets (kind TEXT, name TEXT, moons INT, mass REAL);
        INSERT INTO planets VALUES ('rock', 'Earth', 1, 1.0), ('gas', 'Saturn', 274, 95.2), ('rock', 'Venus', 0, NULL)");
    return $db;
}
