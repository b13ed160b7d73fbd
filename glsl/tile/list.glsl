// A list of LIST_LEN words in shared memory. A tile gathers there what it keeps, so that
// neighbouring invocations can then write neighbouring results.

// Lanes that list runs of four are four entries apart. A gap after each 32 spreads them over the
// banks.
shared uint list_words[LIST_LEN + LIST_LEN / 32u];
#define LISTED(entry) list_words[(entry) + (entry) / 32u]
