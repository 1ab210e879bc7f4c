package slurmtext

import (
	"fmt"
	"strconv"
	"strings"
)

// HostList writes names, in their order, with ranges such as n[08-11,14]. Hosts undoes it.
func HostList(names []string) string {
	var patterns []string
	for len(names) > 0 {
		stem, _ := splitNumber(names[0])
		var numbers []string
		for _, name := range names {
			other, number := splitNumber(name)
			if other != stem || number == "" {
				break
			}
			numbers = append(numbers, number)
		}
		if len(numbers) < 2 {
			patterns, names = append(patterns, names[0]), names[1:]
		} else {
			patterns, names = append(patterns, stem+"["+ranges(numbers)+"]"), names[len(numbers):]
		}
	}
	return strings.Join(patterns, ",")
}

func splitNumber(name string) (stem, number string) {
	const mostDigits = 9
	stem = name[:max(len(strings.TrimRight(name, "0123456789")), len(name)-mostDigits)]
	return stem, name[len(stem):]
}

// ranges joins numbers that follow each other, if padding them to the first one's width spells them rightly.
func ranges(numbers []string) string {
	var spans []string
	for len(numbers) > 0 {
		first, _ := strconv.Atoi(numbers[0]) // they are digits
		length := 1
		for length < len(numbers) && numbers[length] == padded(first+length, len(numbers[0])) {
			length++
		}
		span := numbers[0]
		if length > 1 {
			span += "-" + numbers[length-1]
		}
		spans, numbers = append(spans, span), numbers[length:]
	}
	return strings.Join(spans, ",")
}

func padded(number, width int) string { return fmt.Sprintf("%0*d", width, number) }
