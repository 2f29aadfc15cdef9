<?php
// The input is a text, a line break, and a format or a second text.
return function (string $input): void {
    [$text, $other] = explode("\n", $input, 2) + [1 => ''];
    $zone = new DateTimeZone('Europe/London');
    $base = new DateTimeImmutable('2024-03-31 00:30:00.5', $zone);
    $uses = [
        fn(): mixed => date($other, (int) strtotime($text, 1700000000)),
        fn(): mixed => $base->modify($text)->diff($base->modify($other))->format($other),
        fn(): mixed => serialize(new DateTime($text, $zone)),
        fn(): mixed => (DateTime::createFromFormat($other, $text) ?: $base)->format('c e o-W z'),
        fn(): mixed => (DateTime::createFromFormat($text, $other) ?: $base)->diff($base),
        fn(): mixed => $base->add(new DateInterval($text))->sub(new DateInterval($other))->format('c'),
        fn(): mixed => $base->add(DateInterval::createFromDateString($text))->format('c'),
        fn(): mixed => $base->setTimezone(new DateTimeZone($text))->format('c T'),
    ];
    foreach ($uses as $use) {
        try {
            $use();
        } catch (DateException | DateError | ValueError) {
        }
    }
};
