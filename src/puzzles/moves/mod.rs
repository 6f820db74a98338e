//! Crossings, solitaire, the baguenaudier and the taquin.
