// A workgroup's private histogram: each limb of every slot in turn.
// If all bins fit (DIRECT), a slot is a bin. Otherwise the slots are a cache for the bins that are
// frequent in one tile, and a last row of tags says which bin each slot has.

layout(constant_id = 3) const uint SLOTS = 256;
layout(constant_id = 4) const bool DIRECT = true;
const uint TAGS = LIMBS * SLOTS;
const uint SLOT_WORDS = DIRECT ? TAGS : TAGS + SLOTS;

// The pass that adds in fixed point may keep its bins' exponents after them, two to a word.
layout(constant_id = 8) const bool STAGES_EXPONENTS = false;
const uint STAGED_WORDS = STAGES_EXPONENTS ? (SLOTS + 1u) / 2u : 0u;

shared uint slots[SLOT_WORDS + STAGED_WORDS];
