import { lazy } from 'react';

export const PasswordDialog = lazy(() => import('./PasswordDialog.tsx'));
export const SecondFactorDialog = lazy(() => import('./SecondFactorDialog.tsx'));
