//! The published estimators: First Triangle, Star Regression and Tube Regression.
