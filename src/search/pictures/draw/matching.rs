//! The cheapest way to give each of some tasks to a man of its own, by the Hungarian method.

use arrayvec::ArrayVec;

use crate::search::pictures::piece_list::MAX_MEN;

/// For each task, what it costs with each man.
pub type Costs = ArrayVec<[i16; MAX_MEN], MAX_MEN>;

/// The least total cost with the first `men` columns. There must be no more tasks than men.
pub fn cheapest_matching(costs: &Costs, men: usize) -> i16 {
    // Prices that no cost is below the sum of, and that the pairs in the matching meet exactly.
    let (mut task_prices, mut man_prices) = ([0; MAX_MEN], [0; MAX_MEN]);
    let (mut tasks, mut total) = ([None::<usize>; MAX_MEN], 0);
    for new in 0..costs.len() {
        // Finds the cheapest chain of exchanges that ends with a man who has no task.
        let (mut gaps, mut before, mut seen) = ([i16::MAX; MAX_MEN], [None; MAX_MEN], [false; MAX_MEN]);
        let (mut task, mut last) = (Some(new), None);
        while let Some(from) = task {
            let (mut step, mut next) = (i16::MAX, 0);
            for man in (0..men).filter(|&man| !seen[man]) {
                let gap = costs[from][man] - task_prices[from] - man_prices[man];
                if gap < gaps[man] {
                    (gaps[man], before[man]) = (gap, last);
                }
                if gaps[man] < step {
                    (step, next) = (gaps[man], man);
                }
            }
            task_prices[new] += step;
            total += step;
            for man in 0..men {
                match tasks[man].filter(|_| seen[man]) {
                    Some(task) => {
                        (task_prices[task], man_prices[man]) =
                            (task_prices[task] + step, man_prices[man] - step)
                    }
                    None => gaps[man] -= step,
                }
            }
            (seen[next], last, task) = (true, Some(next), tasks[next]);
        }
        while let Some(man) = last {
            last = before[man];
            tasks[man] = last.map_or(Some(new), |other| tasks[other]);
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trying_all(costs: &[[i16; MAX_MEN]], men: usize, used: u32) -> i16 {
        let Some((first, rest)) = costs.split_first() else { return 0 };
        let free = (0..men).filter(|man| used >> man & 1 == 0);
        free.map(|man| first[man] + by_trying_all(rest, men, used | 1 << man)).min().unwrap()
    }

    #[test]
    fn the_matching_is_the_cheapest() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let men = random.usize(1..7);
            let costs = Costs::from_iter(
                (0..random.usize(..=men)).map(|_| std::array::from_fn(|_| random.i16(-4..9))),
            );
            assert_eq!(cheapest_matching(&costs, men), by_trying_all(&costs, men, 0));
        }
    }
}
