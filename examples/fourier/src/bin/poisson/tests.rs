//! The solver against its equation, and against a pressure that is known.

use super::*;

#[test]
fn four_dispatches_solve_the_equation() {
    let (gpu, source) = (Gpu::builder().validation(true).build().unwrap(), source());
    let (pressure, dispatches) = solve(&gpu, &source).unwrap();
    assert_eq!(dispatches, 4);
    let missed = residual(&pressure, &source);
    assert!(missed <= LARGEST_RESIDUAL, "{missed:e}");

    // The Laplacian of these small integers is exact, and their mean is zero.
    let half = Vec::from_iter((0..WIDTH * HEIGHT / 2).map(|index| (index * index % 251) as f32));
    let known = Vec::from_iter(half.iter().copied().chain(half.iter().map(|value| -value)));
    let source = Vec::from_iter(laplacian(&known).into_iter().map(|value| value as f32));
    let (pressure, _) = solve(&gpu, &source).unwrap();
    assert!(residual(&pressure, &source) <= 1e-6);
    let worst =
        pressure.iter().zip(known).map(|(got, known)| (got - known).abs()).fold(0.0, f32::max);
    assert!(worst <= 0.02, "{worst}");
}
