#include "compiler/learn/classifier/kernels/conjunctions.h"

#include "support/vector.h"

// Tries each way to add `left` more conjuncts, from `first` on, to those in `path`.
static void extend(ConjunctionSearch *search, const Conjunct *cover, uint32_t *path, uint32_t depth,
                   uint32_t first, uint32_t left) {
    const double price = search->price * (depth + left);
    search->steps_left -= search->count - first;
    for (uint32_t i = first; i < search->count; i++) {
        Conjunct narrowed;
        Vector counts = {0};
        for (size_t word = 0; word < BLOCK_WORDS; word += VECTOR_WORDS) {
            const Vector wanted =
                vector_load(cover->wanted + word) & vector_load(search->conjuncts[i].wanted + word);
            const Vector unwanted = vector_load(cover->unwanted + word) &
                                    vector_load(search->conjuncts[i].unwanted + word);
            vector_store(narrowed.wanted + word, wanted);
            vector_store(narrowed.unwanted + word, unwanted);
            counts += vector_popcounts(wanted) + (vector_popcounts(unwanted) << 32);
        }
        const uint64_t both = vector_sum(counts);
        const double bound = (uint32_t)both * search->reward - price;
        const double merit = bound - (uint32_t)(both >> 32) * search->penalty;
        path[depth] = i;
        if (left == 1 && merit > search->merit) {
            search->merit = merit;
            search->length = depth + 1;
            memcpy(search->best, path, search->length * sizeof *path);
        } else if (left > 1 && bound > search->merit && search->steps_left > 0) {
            extend(search, &narrowed, path, depth + 1, i + 1, left - 1);
        }
    }
}

void KERNEL_NAME(search_conjunctions)(ConjunctionSearch *search) {
    Conjunct all;
    memset(&all, 0xFF, sizeof all);
    uint32_t path[MAX_CONJUNCTS];
    for (uint32_t length = 1; length <= search->longest && search->steps_left > 0; length++)
        extend(search, &all, path, 0, 0, length);
}
