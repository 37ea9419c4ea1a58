package persuasion

import "strings"

// A topic is a set of things that a text mentions.
type topic uint16

const (
	facilities topic = 1 << iota
	price
	design
	location
	room
	staff
	food
	transport
	sanitary
	view
	air
)

// An entry is what one word tells.
type entry struct {
	topics                    topic
	tone                      int // from -3, extreme complaint, to 3, extreme praise
	summary, negates, nothing bool
}

type lexicon map[string]entry

// find also tries a plural's singular.
func (l lexicon) find(word string) entry {
	if e, ok := l[word]; ok {
		return e
	}
	return l[strings.TrimSuffix(word, "s")]
}

func buildLexicon() lexicon {
	l := lexicon{}
	add := func(list string, change func(*entry)) {
		for word := range strings.FieldsSeq(list) {
			e := l.find(word)
			change(&e)
			l[word] = e
		}
	}
	for _, t := range []struct {
		topic topic
		words string
	}{
		{facilities, `facility facilities amenities pool gym spa sauna wifi internet parking lift elevator terrace garden kitchen kitchenette fridge kettle tv equipped lounge rooftop bar balcony`},
		{price, `price priced value money cheap expensive overpriced pricey cost charge charged fee pay paid affordable euro budget bargain`},
		{design, `design designed decor decorated decoration style stylish modern interior elegant furnished charming architecture historic beautiful renovated`},
		{location, `location located central centre center close near nearby walk walking distance area neighbourhood neighborhood situated position far`},
		{room, `room bed bedroom apartment suite pillow mattress spacious comfy`},
		{staff, `staff service reception receptionist host hostess owner manager concierge helpful friendly rude employee personnel team`},
		{food, `breakfast food restaurant dinner buffet meal coffee delicious tasty lunch`},
		{transport, `metro station tram bus train subway underground tube transport transportation airport shuttle`},
		{sanitary, `clean cleaned cleanliness cleaning spotless bathroom shower toilet bath towel dirty stain stained mould mold sink`},
		{view, `view overlooking panorama panoramic`},
		{air, `air ac aircon conditioning conditioner ventilation stuffy heating temperature`},
	} {
		add(t.words, func(e *entry) { e.topics |= t.topic })
	}
	for i, list := range []string{
		`disgusting horrible terrible awful worst filthy nightmare`,
		`bad poor dirty rude broken uncomfortable smelly`,
		`small noisy noise old expensive slow tiny`,
		``,
		`good nice clean friendly comfortable helpful`,
		`great excellent lovely beautiful delicious`,
		`perfect amazing fantastic wonderful superb best`,
	} {
		add(list, func(e *entry) { e.tone = i - 3 })
	}
	add(`overall recommend recommended again everything definitely`, func(e *entry) { e.summary = true })
	add(`no not never nothing without wasnt isnt werent didnt dont`, func(e *entry) { e.negates = true })
	add(`nothing none na nil`, func(e *entry) { e.nothing = true })
	return l
}
