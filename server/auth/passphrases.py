"""Makes passphrases that can be read aloud once and typed with a thumb."""

import re
import secrets

_WORDS = """
acorn admiral almond amber anchor apple apron arrow atlas autumn badge badger bamboo banjo barge barrel
basket beacon beaver bell bench bishop blanket boat bonnet boot bottle bread breeze brick bridge brush
bucket bugle butter button cabin cable cactus camel candle cannon canoe captain cargo carpet carrot castle
chain chalk chart cherry chimney circus cliff clock cloud clover coast cobweb coconut coffee comet compass
copper cotton crab crane crayon cricket crown cup daisy deck diamond dinner dock dolphin donkey dragon
drum duck eagle elbow engine falcon farm feather fence fiddle field finch flag fleet flute fog forest
fossil fountain fox frog frost galley garden garlic giant ginger glove goat gold goose grape gravel guitar
gull hammer hammock hatch hawk hedge helmet heron hill honey hook horizon iceberg igloo ink island ivy
jacket jelly jetty jigsaw jungle kettle kitchen kite kitten ladder lagoon lake lamp lantern lemon lily
lion lizard lobster magnet mango maple marble mast meadow melon mermaid mirror mitten monkey moon moss
mountain muffin mustard napkin needle nest nutmeg ocean octopus olive onion orange orchard otter owl
oyster paddle pancake panda paper parrot peach peanut pebble pelican pencil penguin pepper piano pickle
picnic pillow pilot pirate planet plank pocket pond pony poppy potato pudding puffin pumpkin puzzle rabbit
raft rainbow raven reef ribbon river robin rocket rope rudder saddle sailor salmon sand scarf shark shell
silver sparrow spider spoon spring squid star storm sugar summer sunset swan table teapot temple thunder
ticket tiger timber toast tomato tower tractor trumpet tulip tunnel turnip turtle umbrella valley velvet
violin voyage waffle wagon walnut walrus whistle willow window winter wizard wolf yellow zebra zigzag
"""
WORDS = tuple(_WORDS.split())


def new_passphrase() -> str:
    """Returns four random words. They hold over 32 bits, which would take centuries to guess."""
    return " ".join(secrets.choice(WORDS) for _ in range(4))


def canonical(typed: str) -> str:
    """Returns a passphrase without the capitals, spaces and stops that a phone's keyboard adds."""
    return re.sub("[^a-z]", "", typed.lower())
